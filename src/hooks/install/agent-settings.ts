import { findNodeAtLocation, type Node, type ParseError, parseTree, stripComments } from 'jsonc-parser';
import { CouncilError } from '../../common/errors.ts';
import { AGENTS, type AgentHost } from '../hosts.ts';
import { appendTo, removeNode, replaceNode, textOf } from './json-edit.ts';

/** An agent's settings with council's hook in them, once. Of one that is there, only the command is brought up to date. */
export function withHook(given: string, agent: AgentHost, command: string): string {
  const text = isBlank(given) ? `${given}${/[^\n\uFEFF]$/.test(given) ? '\n' : ''}{}\n` : given;
  const { event, timeout } = AGENTS[agent];
  const { root, hooks, groups, own } = readSettings(text, agent);
  if (own) return own.value === command ? text : replaceNode(text, own, command);
  const group = { hooks: [{ type: 'command', command, timeout }] };
  if (groups) return appendTo(text, groups, null, group);
  return hooks ? appendTo(text, hooks, event, [group]) : appendTo(text, root, 'hooks', { [event]: [group] });
}

/** The settings without council's hook, and without whatever held nothing else. */
export function withoutHook(text: string, agent: AgentHost): string {
  let member = isBlank(text) ? undefined : readSettings(text, agent).own?.parent?.parent;
  if (!member) return text;
  while (member.parent?.parent && holdsOnly(text, member.parent, member)) member = member.parent;
  return withoutHook(removeNode(text, member), agent);
}

function holdsOnly(text: string, parent: Node, member: Node): boolean {
  const source = textOf(text, parent);
  const isAlone = parent.type === 'property' || parent.children?.every((child) => child === member) === true;
  return isAlone && stripComments(source, ' ') === source;
}

function isBlank(text: string): boolean {
  return stripComments(text.trim()).trim() === '';
}

/** `own` is the command of council's hook. */
function readSettings(text: string, agent: AgentHost): { root: Node; hooks?: Node; groups?: Node; own?: Node } {
  const { file, event } = AGENTS[agent];
  const refuse = (problem: string): CouncilError =>
    new CouncilError(`${file} ${problem}, so it is left as it is.`, 'Mend the file and run this again.');
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors);
  if (errors[0]) throw refuse(`is not valid JSON at line ${text.slice(0, errors[0].offset).split('\n').length}`);
  if (root?.type !== 'object') throw refuse('holds no JSON object');
  const hooks = findNodeAtLocation(root, ['hooks']);
  if (hooks && hooks.type !== 'object') throw refuse('has a `hooks` that is not an object');
  const groups = findNodeAtLocation(root, ['hooks', event]);
  if (groups && groups.type !== 'array') throw refuse(`has a \`hooks.${event}\` that is not a list`);

  const isOwn = new RegExp(`\\bcouncil(\\.js)?['"]? hook run ${agent}\\b`);
  const own = (groups?.children ?? [])
    .flatMap((group) => findNodeAtLocation(group, ['hooks'])?.children ?? [])
    .map((hook) => findNodeAtLocation(hook, ['command']))
    .find((command) => isOwn.test(String(command?.value)));
  return { root, hooks, groups, own };
}
