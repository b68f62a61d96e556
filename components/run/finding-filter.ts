import { SEVERITIES } from '../../src/common/severity.ts';
import { awaitsDecision, isDecided } from '../../src/findings/decided.ts';
import { counts, type Finding, isAccepted, locationOf } from '../../src/findings/finding.ts';
import { SEVERITY_LOOKS } from '../text/marks.ts';
import { memo } from '../text/memo.ts';

const SEVERITY_WORDS = SEVERITIES.flatMap((severity) => [severity, SEVERITY_LOOKS[severity].short.toLowerCase()]);
const STATUS_WORDS =
  'standing disputed duplicate refuted withdrawn pre-existing unverified fixed dismissed accepted applied decided undecided'.split(
    ' ',
  );

/** The word for where a finding stands with the user, or else with the council. */
export function standingOf(finding: Finding): string {
  if (finding.status === 'waived') return 'dismissed';
  if (finding.triage.applied && finding.status !== 'fixed') return 'applied';
  return isAccepted(finding) && counts(finding) ? 'accepted' : finding.status.replace('_', '-');
}

/** A severity, a status or an id means just that, and one of each kind must fit. Any other word must be in the text or path. */
export function filterOf(typed: string): (finding: Finding) => boolean {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const kinds = [
    words.filter((word) => SEVERITY_WORDS.includes(word)),
    words.filter((word) => STATUS_WORDS.includes(word)),
    words.filter((word) => /^f\d+$/.test(word)),
  ].filter(({ length }) => length > 0);
  const others = words.filter((word) => !kinds.flat().includes(word));
  return (finding) => {
    const { labels, text } = searchable(finding);
    return (
      kinds.every((kind) => kind.some((word) => labels.includes(word))) && others.every((word) => text.includes(word))
    );
  };
}

const searchable = memo((finding: Finding) => {
  const { id, severity, title, dimension, history, evidence, sources } = finding;
  const decision = isDecided(finding) ? 'decided' : awaitsDecision(finding) ? 'undecided' : '';
  const labels = [id, severity, SEVERITY_LOOKS[severity].short, standingOf(finding), decision];
  const words = [...labels, title, dimension, history, locationOf(evidence), ...sources.map(({ seat }) => seat)];
  return { labels: labels.map((label) => label.toLowerCase()), text: words.join(' ').toLowerCase() };
});
