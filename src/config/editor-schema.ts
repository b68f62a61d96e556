import * as z from 'zod';
import { DEFAULTS, layerSchema } from './config-schema.ts';
import { valueAt } from './merge.ts';
import { presetSchema } from './presets/schema.ts';

/** JSON Schemas for editors, made from the schemas that read the files, so that the two cannot drift apart. */
export function renderEditorSchema(kind: 'config' | 'preset'): string {
  const schema = z.toJSONSchema(kind === 'config' ? layerSchema : presetSchema({ presets: [], personas: [] }), {
    target: 'draft-7',
    io: 'input',
    override({ jsonSchema, path }) {
      const usual =
        kind === 'config' ? valueAt(DEFAULTS, path.filter((part) => part !== 'properties').join('.')) : null;
      if (typeof usual === 'number' || typeof usual === 'string') jsonSchema.default = usual;
      // What the reader takes, an editor should not underline.
      if (jsonSchema.type === 'object') Object.assign(jsonSchema, { type: ['object', 'null'] });
      if (valueAt(jsonSchema, 'items.type') === 'string') Object.assign(jsonSchema, { type: ['array', 'string'] });
    },
  });
  return `${JSON.stringify(schema)}\n`;
}

/** The comment by which editors find a schema, given its path from the YAML file. */
export function schemaComment(path: string): string {
  return `# yaml-language-server: $schema=${path}\n`;
}
