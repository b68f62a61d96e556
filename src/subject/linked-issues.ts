import { messageOf } from '../common/errors.ts';
import { readMarkdown } from '../common/markdown.ts';
import { count, oneLine } from '../common/text.ts';
import { type PullRequest, viewIssue } from '../git/pull-request.ts';
import { noteOn } from './content.ts';
import { maskSecrets } from './secrets/scan.ts';
import type { Subject } from './subject.ts';

interface LinkedIssues {
  issues: Subject['background'];
  notes: string[];
}

/** `project` is HOST/OWNER/NAME, in lower case. */
interface IssueLink {
  project: string;
  number: number;
}

const MOST_ISSUES = 3;
const MOST_CHARACTERS = 8000;
const KEYWORD = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|addresses|implements|part of|related to):? +(\S+)/gi;
const ADDRESS = /https?:\/\/([^/]+\/[\w.-]+\/[\w.-]+)\/(?:issues|pull)\/(\d{1,9})\b/;
const SHORT_NAME = /^\W?(?:([\w.-]+\/[\w.-]+)?#|GH-)(\d{1,9})\b/i;

/** What a pull request is meant to solve. Its author chooses the links, so none may lead the user's login elsewhere. */
export async function readLinkedIssues(root: string, request: PullRequest): Promise<LinkedIssues> {
  const project = ADDRESS.exec(request.url)?.[1]?.toLowerCase();
  if (!project) return { issues: [], notes: [] };
  const links = linksOf(request, project);
  const own = [...new Set(links.filter((link) => link.project === project).map(({ number }) => number))];
  const foreign = links.filter((link) => link.project !== project).map((link) => `${link.project}#${link.number}`);
  const read = await Promise.all(own.slice(0, MOST_ISSUES).map((number) => readIssue(root, { project, number })));
  const unread = own.slice(MOST_ISSUES).map((number) => `#${number}`);
  const notes = [
    ...read.flatMap((one) => one.notes),
    ...noteOn(unread, `Only the first ${MOST_ISSUES} linked issues are read. Left out`),
    ...noteOn([...new Set(foreign)], 'Linked issues of other repositories are not read'),
  ];
  return {
    issues: read.flatMap(({ issues }) => issues),
    notes: await Promise.all(notes.map(async (note) => oneLine(await maskSecrets(note), 400))),
  };
}

// GitHub lists only what a merge into the default branch would close, and an older gh lists nothing.
function linksOf({ title, body, closingIssuesReferences = [] }: PullRequest, project: string): IssueLink[] {
  const prose = readMarkdown(body).filter(({ kind }) => kind !== 'code' && kind !== 'comment');
  const written = [title, ...prose.map(({ raw }) => raw)].flatMap((line) =>
    Array.from(line.matchAll(KEYWORD), ([, name = '']) => name),
  );
  return [...closingIssuesReferences.map(({ url }) => url), ...written].flatMap((name) => {
    const [address, short] = [ADDRESS.exec(name), SHORT_NAME.exec(name)];
    if (address) return { project: address[1]?.toLowerCase() ?? '', number: Number(address[2]) };
    if (!short) return [];
    const named = short[1] && `${project.split('/')[0]}/${short[1].toLowerCase()}`;
    return { project: named ?? project, number: Number(short[2]) };
  });
}

async function readIssue(root: string, { project, number }: IssueLink): Promise<LinkedIssues> {
  const name = `linked issue #${number}`;
  try {
    const issue = await viewIssue(root, project, number);
    // Masked first, as the start of a secret may not look like one.
    const text = await maskSecrets(`${issue.title}\n\n${issue.body}`.trim());
    const title = `Issue #${number}, which the pull request links`;
    if (text.length <= MOST_CHARACTERS) return { issues: [{ title, text }], notes: [] };
    return {
      issues: [{ title, text: `${text.slice(0, MOST_CHARACTERS)}\n[The rest is left out.]` }],
      notes: [`Seats get the first ${count(MOST_CHARACTERS, 'character')} of the ${name}.`],
    };
  } catch (error) {
    return { issues: [], notes: [`gh could not read the ${name}: ${messageOf(error)}`] };
  }
}
