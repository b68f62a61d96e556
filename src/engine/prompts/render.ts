import { readFileSync } from 'node:fs';
import Mustache from 'mustache';
import { assetPath } from '../../assets.ts';
import type { World } from '../../common/world.ts';

const templates = new Map<string, string>();

/**
 * Fills prompts/NAME.md, whose partials are in prompts/parts. Values are inserted as they are and never read as a template.
 * `{{open}}` and `{{close}}` fence untrusted text with a tag that the text cannot know, and so cannot close.
 */
export function renderPrompt(name: string, view: object, world: World): string {
  const tag = `untrusted-${world.token()}`;
  const fenced = { ...view, tag, open: `<${tag}>`, close: `</${tag}>` };
  return Mustache.render(template(name), fenced, (part) => template(`parts/${part}`), { escape: String }).trimEnd();
}

function template(name: string): string {
  const text = templates.get(name) ?? readFileSync(assetPath(`prompts/${name}.md`), 'utf8');
  templates.set(name, text);
  return text;
}
