import { isMapping } from '../common/json.ts';

/** `over` laid on `base`: mappings merge key by key, and an absent or empty value leaves the base's. */
export function overlay<T>(base: T, over: unknown, joinLists = (_base: unknown[], list: unknown[]) => list): T {
  if (over === undefined || over === null) return base;
  if (Array.isArray(base)) return joinLists(base, [over].flat()) as T;
  if (!isMapping(base) || !isMapping(over)) return over as T;
  const merged = Object.entries(over).map(([key, value]) => [key, overlay(own(base, key), value, joinLists)]);
  return { ...base, ...Object.fromEntries(merged.filter(([, value]) => value !== undefined)) };
}

/** The added entries, then those of the base that they do not repeat or replace by `id`. */
export function extendList<T>(base: T[], added: T[]): T[] {
  const identify = (entry: T): string => JSON.stringify(isMapping(entry) && 'id' in entry ? entry.id : entry);
  const replaced = new Set(added.map(identify));
  return [...added, ...base.filter((entry) => !replaced.has(identify(entry)))];
}

/** The value at a dotted key, such as `rail.peer`. */
export function valueAt(content: unknown, key: string): unknown {
  return key.split('.').reduce((value, part) => (isMapping(value) ? own(value, part) : undefined), content);
}

function own(mapping: Record<string, unknown>, key: string): unknown {
  return Object.hasOwn(mapping, key) ? mapping[key] : undefined;
}
