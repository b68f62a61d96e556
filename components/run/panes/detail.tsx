import type { ReactNode } from 'react';
import type { Participant } from '../../../src/engine/events.ts';
import { realNamesOf, withRealNames } from '../../../src/engine/member-names.ts';
import { labelOf } from '../../../src/engine/queries.ts';
import type { RunState } from '../../../src/engine/state.ts';
import { type Finding, isSetAside, locationOf, type Response, type Source } from '../../../src/findings/finding.ts';
import { OBJECTIONS } from '../../../src/report/words/findings.ts';
import type { Subject } from '../../../src/subject/subject.ts';
import { Pane } from '../../panes/pane.tsx';
import { usePane } from '../../panes/use-pane.ts';
import { itemRows } from '../../stream/item-rows.ts';
import type { Highlighter } from '../../text/highlight.ts';
import { indented, paragraphs, rule } from '../../text/layout.ts';
import { inline, markdownRows } from '../../text/markdown.ts';
import { evidenceMark, severityBadge, titled } from '../../text/marks.ts';
import { memo } from '../../text/memo.ts';
import { gap, joined, type Row, span } from '../../text/row.ts';
import { wrap } from '../../text/wrap.ts';
import { excerptRows } from '../excerpt.ts';
import { findingTitle } from '../keys/findings.tsx';
import { proofListingRows, proofValueRows } from '../proof.ts';
import { type FrameData } from '../view.ts';
import { standingRow } from './findings.tsx';

const HISTORY = {
  new: 'new since the last review',
  open: 'open since the last review',
  fixed: 'fixed since the last review',
};
const EVIDENCE = {
  holds: 'quote checked',
  outside: 'quote checked, outside the change',
  failed: 'unverified',
  uncited: '',
};

/** One finding in full: its code, each seat's wording, the debate, the ruling and the fix. */
export function DetailPane({
  frame: { state, highlight },
  finding,
}: {
  frame: FrameData;
  finding: Finding;
}): ReactNode {
  // Each finding keeps its own scroll position.
  const viewport = usePane({ tab: finding.id });
  const named = namedFinding(finding, realNamesOf(state));
  const questions = questionRows(named, state, viewport.width);
  return (
    <Pane
      viewport={viewport}
      title={[span(`${finding.id} `, 'bold'), severityBadge(finding.severity)]}
      status={[standingRow(finding)]}
      rows={detailRows(named, state.participants, state.subject, state.findings, questions, highlight, viewport.width)}
    />
  );
}

const namedFinding = memo(withRealNames<Finding>);

const detailRows = memo(
  (
    finding: Finding,
    participants: Participant[],
    subject: Subject,
    findings: Finding[],
    questions: Row[][] | null,
    highlight: Highlighter,
    width: number,
  ) => {
    const { evidence, sources, responses, floor, history } = finding;
    const section = (title: string, blocks: Row[][]): Row[] => {
      const rows = paragraphs(blocks);
      return rows.length > 0 ? [rule([span(title, 'bold')], width), ...rows] : [];
    };
    const sourceRows = (source: Source): Row[] => {
      const when = source.round > 0 ? [span(' in cross-review', 'muted')] : [];
      const title = source.title === finding.title ? [] : [gap(1), ...inline(source.title)];
      const head = [
        span(finding.raisedBy ?? labelOf(participants, source.seat), 'accent', 'bold'),
        ...when,
        gap(1),
        severityBadge(source.severity),
      ];
      const fix = source.fix && source.fix !== finding.fix ? `\n\nIts fix:\n${source.fix}` : '';
      return [...wrap([...head, ...title], width), ...markdownRows(source.detail + fix, width, 2)];
    };
    const responseRows = (response: Response): Row[] => [
      joined([
        [span(labelOf(participants, response.seat), 'accent', 'bold')],
        response.round > 1 ? [span(`round ${response.round}`, 'muted')] : [],
        response.severity ? [span(`rates it ${response.severity}`, 'muted')] : [],
        response.because ? [span(OBJECTIONS[response.because], 'muted')] : [],
      ]),
      ...itemRows('responses', { ...response, finding: finding.id }, width, response),
      ...(response.stance === 'dispute' && response.evidence?.excerpt.length
        ? indented(excerptRows(response.evidence, width - 2, highlight, 3), 2)
        : []),
    ];
    const facts = [
      titled(finding.dimension),
      finding.rubricId,
      floor && 'found by a floor check',
      history && (history === 'open' && isSetAside(finding.status) ? 'from the last review' : HISTORY[history]),
    ];
    const isChaired = participants.some(({ role }) => role === 'chairman');
    const place = locationOf(evidence);
    const checked = [
      span(place, 'blue'),
      gap(1),
      evidenceMark(evidence),
      span(` ${EVIDENCE[evidence.state]}`, 'muted'),
    ];
    return paragraphs([
      [
        ...wrap(inline(finding.title, 'bold'), width),
        ...wrap([span(facts.filter(Boolean).join(' · '), 'muted')], width),
      ],
      triageRows(finding, width),
      section('Your questions', questions ?? []),
      proofValueRows(finding, subject, width),
      [...(place ? wrap(checked, width) : []), ...excerptRows(evidence, width, highlight, null)],
      sources.length === 0 ? markdownRows(finding.detail, width) : section('Raised by', sources.map(sourceRows)),
      section(
        'The same defect',
        sameDefect(finding, findings).map((one) => [
          ...wrap(
            [
              span(`${one.id} `, 'bold'),
              ...findingTitle(one),
              span(one.duplicateOf ? '' : ' counts for both', 'muted'),
            ],
            width,
          ),
          ...markdownRows(
            one.detail + (one.fix && one.fix !== finding.fix ? `\n\nIts fix:\n${one.fix}` : ''),
            width,
            2,
          ),
        ]),
      ),
      section('Cross-review', responses.filter(({ byChairman }) => !byChairman).map(responseRows)),
      section(
        isChaired ? "Chairman's ruling" : "Reviewer's ruling",
        responses.filter(({ byChairman }) => byChairman).map(responseRows),
      ),
      section('Suggested fix', [markdownRows(finding.fix ?? '', width)]),
      section('Proof', proofListingRows(finding, subject, highlight, width)),
    ]);
  },
);

/** The duplicates of a finding, or the lead of a duplicate and its others. */
function sameDefect({ id, duplicateOf: lead = id }: Finding, findings: Finding[]): Finding[] {
  return findings.filter((one) => one.id !== id && (one.duplicateOf ?? one.id) === lead);
}

/** Each with the chairman's answer or, where none sits, the members'. */
function questionRows({ id }: Finding, state: RunState, width: number): Row[][] | null {
  const asked = state.stages.filter(({ question }) => question?.finding === id);
  if (asked.length === 0) return null;
  return [...new Map(asked.map(({ round, question }) => [round, question?.text ?? '']))].map(([round, text]) => {
    const turns = state.turns.filter((turn) => turn.round === round && turn.answer?.summary);
    const summedUp = turns.filter(({ stage }) => stage === 'synthesis');
    const answers = (summedUp.length > 0 ? summedUp : turns).flatMap(({ participant, answer }) => [
      [span(labelOf(state.participants, participant), 'accent', 'bold')],
      ...markdownRows(realNamesOf(state)(answer?.summary ?? ''), width, 2),
    ]);
    const silence = state.status === 'running' ? 'The council is on it.' : 'Nobody answered.';
    return [...wrap([span(text, 'violet')], width), ...(answers.length > 0 ? answers : [[span(silence, 'muted')]])];
  });
}

function triageRows({ status, triage: { severity, waiver, note, overrules, applied } }: Finding, width: number): Row[] {
  const side = [span('│ ', 'violet')];
  const word = (what: string, reason: string): Row[] =>
    wrap([span(`${what}: `, 'violet'), span(reason)], width, side, side);
  const waived = waiver?.pending ? 'A waiver in this change, not yet counted' : 'Dismissed';
  return [
    ...(applied && status !== 'fixed' ? word('Its fix is applied', 'a review or a proof has yet to confirm it') : []),
    ...(overrules ? word('Counts on your word', `you accepted it when it was ${overrules.replace('_', '-')}`) : []),
    ...(note ? word('Note for the builder', note) : []),
    ...(severity ? word(`Severity set to ${severity.to}`, severity.reason) : []),
    ...(waiver ? word(`${waived} by ${waiver.by}`, waiver.reason) : []),
  ];
}
