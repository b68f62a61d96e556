import type { Claim } from '../../findings/finding.ts';

const FAULT = '(issue|problem|concern|finding|defect|bug|risk|vulnerability)';
const FAULTS = '(issues?|problems?|concerns?|findings?|defects?|bugs?|vulnerabilit(y|ies))';
const LABEL = '((finding|concern|check|item|suspicion) #?[a-z]?\\d+|[a-z]{1,3}-?\\d+)';
const NEEDED = '( (is |are )?(needed|required|necessary))';

/** A clause in which an entry says of itself that it is no finding. */
const DISCLAIMERS = wholly([
  `(so |thus |therefore )?((this|that|it) is |it's )?not an? (real |actual )?${FAULT}( here| after all)?`,
  `(so |thus |therefore )?(there (is|are) )?no (real |actual |new )?${FAULTS}( here| found| to report| remains?)?`,
  `no (action|changes?|fix)${NEEDED}`,
  'nothing to (report|fix|flag|raise)',
  '(a )?(non-issue|false alarm)',
  '(works|working|behaves) as (intended|expected|designed)',
  '((checked|verified|investigated|reviewed) and |suspicion |concern )?(cleared|ruled out)',
  `${LABEL} (is |was |has been )?(now )?(cleared|resolved|fixed|addressed|withdrawn|ruled out|ok|passed|a false positive)`,
]);

// Each describes a whole title, since "No check on the token" and "With no token, the check passes" are real findings.
const ALL_CLEAR = wholly([
  `(no|none|nothing)( (?!for |on |of |about |against )\\S+){0,3} ${FAULTS}( (was |were )?(found|detected|identified))?( (in|with) \\S+( \\S+)?)?`,
  '([^\\s,]+ ){0,6}(checks?|tests?) (all )?(pass|passed|passes|ok)',
  '(\\S+ ){0,6}looks? (good|fine|correct|sound|ok)',
  '(\\S+ ){1,6}(is|are) (correctly|properly|safely) \\w+ed',
  '(\\S+ ){1,6}(is|are) handled (correctly|properly|safely)',
  '(\\S+ ){0,5}\\S+(:| [-–—]) (ok|pass|passed|fine|verified)',
  'lgtm|ok|pass|passed|all good|all clear|verified',
  '(passed|pass|ok|check passed)[:\\]] .*',
  '(verified|checked|confirmed):? .*\\b(is|are) (correct|safe|sound|fine|handled)',
]);

const NO_FIX = wholly([
  '',
  `(n/a|none|null|nothing( to (do|fix|change))?|not|no( (further )?\\w+)?)${NEEDED}?( here)?`,
  '(keep|leave)( it)? as[ -]is',
]);

const CONTRAST = /\b(but|however|although|though|except|despite|unless|yet|still|partly|partially)\b/i;
const HEDGE = /\b(even|assumes?|should|wrongly|never|always|only)\b/i;
const AFTERTHOUGHT = /^(however|but|yet|still|that said|unfortunately)\b/i;
/** What code does wrong, unless it is denied. "The scan crashes: no findings" tells what a program does. */
const MISBEHAVIOUR =
  /(?<!\b(no|not|never|cannot|nothing|longer) )\b(crash(es)?|fails|throws|leaks|breaks|hangs|(drop|los|skip|ignor|swallow)(s|es|ed|ped)|lost|broken|silently|wrongly)\b/i;

/** Whether an entry only says that a check passed or a suspicion was cleared. In doubt it is a finding. */
export function isCheckNote({ title, detail, fix }: Pick<Claim, 'title' | 'detail' | 'fix'>): boolean {
  if (asksForFix(fix) || CONTRAST.test(title)) return false;
  const sentences = detail.split(/(?<=[.!?])\s+|\n+/).filter((sentence) => sentence.trim());
  if (isDisclaimer(sentences.at(-1))) return true;
  if (sentences.some((sentence) => AFTERTHOUGHT.test(sentence.trim()))) return false;
  if (isDisclaimer(sentences[0])) return !MISBEHAVIOUR.test(detail);
  if (MISBEHAVIOUR.test(title)) return false;
  if (clausesOf(title).some((clause) => DISCLAIMERS.test(clause))) return true;
  const words = bare(title).replace(new RegExp(`^${LABEL}\\W+`), '');
  return ALL_CLEAR.test(words) && ![CONTRAST, HEDGE].some((doubt) => doubt.test(`${title} ${detail}`));
}

/** "None: the id is bound" asks for nothing. */
function asksForFix(fix: string | null): boolean {
  const [first = ''] = clausesOf(fix ?? '');
  return !NO_FIX.test(first) || CONTRAST.test(fix ?? '');
}

function isDisclaimer(sentence = ''): boolean {
  const clauses = clausesOf(sentence);
  return clauses.length > 0 && clauses.every((clause) => DISCLAIMERS.test(clause));
}

function clausesOf(text: string): string[] {
  return text
    .split(/[,;:()[\]|–—→]|\s-+\s|\.\s/)
    .map(bare)
    .filter(Boolean);
}

function bare(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s*_`]+/g, ' ')
    .replace(/^[^\p{L}\p{N}]+|(?<![^\p{L}\p{N}])[^\p{L}\p{N}]+$/gu, '');
}

function wholly(patterns: readonly string[]): RegExp {
  return new RegExp(`^(${patterns.join('|')})$`);
}
