import * as z from 'zod';
import { listOf } from '../../common/text.ts';
import type { Preset } from '../../config/presets/preset.ts';
import type { Answer } from '../../engine/answers/answer.ts';
import { type AnswerForm, answerForm } from '../../engine/answers/form.ts';
import type { Participant } from '../../engine/events.ts';
import { answeredTurns, shardOf } from '../../engine/queries.ts';
import type { TurnContext } from '../../engine/review/kind.ts';
import type { RunState } from '../../engine/state.ts';
import { awaitsRuling } from '../../findings/blocking.ts';
import type { Finding } from '../../findings/finding.ts';
import { citedBeforeEdit, stands } from '../../findings/finding.ts';
import { findingIdOf } from '../../findings/responses.ts';
import type { Subject } from '../../subject/subject.ts';
import { mayAskAgain, mayHaveDuplicates, stillOpen } from './agenda.ts';
import { choicesDiffer } from './choices.ts';

const MEMBER_PARTS = ['findings', 'responses', 'corrections', 'same_as', 'scores'] as const;
const CHAIRMAN_PARTS = ['responses', 'same_as', 'scores', 'question'] as const;
const CHOICE = { choice: z.string().nullable() };
const ADVICE = {
  recommendations: z.array(
    z.object({ action: z.string(), tradeoff: z.string().nullable(), question: z.string().nullable() }),
  ),
};

const forms = new Map<string, AnswerForm>();

export function councilForm({ role }: Pick<Participant, 'role'>, { kind }: Pick<Subject, 'kind'>): AnswerForm {
  const key = `${role} ${kind}`;
  const choice = kind === 'question' && CHOICE;
  const form =
    forms.get(key) ??
    (role === 'chairman'
      ? answerForm(CHAIRMAN_PARTS, { ...ADVICE, ...(choice && { same_choice: z.boolean().nullable() }), ...choice })
      : answerForm(MEMBER_PARTS, { ...choice }));
  forms.set(key, form);
  return form;
}

/** What the turn's prompt asks for. */
export function councilParts({ state, stage, shard }: TurnContext): string[] {
  const responses = ['responses', ...(mayHaveDuplicates(state) ? ['same_as'] : [])];
  if (stage.name === 'rebuttal') return ['findings', ...responses, 'corrections'];
  if (stage.name === 'synthesis') {
    const open = [mayAskAgain(state) ? 'question' : [], choicesDiffer(state) ? 'same_choice' : []].flat();
    return [...responses, 'scores', ...open, 'recommendations', 'choice'];
  }
  return ['findings', ...(stillOpen(state, shard).length > 0 ? ['responses'] : []), 'scores', 'choice'];
}

/** What a stage demands of an answer beyond its form, or null when nothing is missing. */
export function missingFrom(answer: Answer, stage: string, preset: Preset): string | null {
  if (stage === 'opinion') return missingScores(answer, preset);
  if (stage !== 'synthesis') return null;
  if (answer.summary.trim() === '') return 'the synthesis has no `summary`';
  return preset.skeptic ? missingDoubts(answer) : null;
}

/** The rulings that the first synthesis owes and passes over. Each would leave the run undecided. */
export function missingRulings({ responses }: Answer, state: RunState): string | null {
  if (answeredTurns(state, 'synthesis').length > 0) return null;
  const ruled = new Set(responses.map(findingIdOf));
  const owed = state.findings.filter((finding) => awaitsRuling(finding) && !ruled.has(finding.id)).map(({ id }) => id);
  return owed.length > 0 ? `\`responses\` does not say whether this change causes ${listOf(owed)}` : null;
}

/** The earlier findings of a shard whose lines were edited, and on which an opinion says nothing. Each would go on counting. */
export function missingEditRulings({ responses, findings }: Answer, state: RunState, shard: number): string | null {
  const ruled = new Set(responses.map(findingIdOf));
  const isRaisedAgain = ({ evidence }: Finding): boolean =>
    findings.some(({ path, line }) => path === evidence.path && line === evidence.line);
  const owed = state.findings
    .filter((finding) => stands(finding) && citedBeforeEdit(finding) && shardOf(state, finding) === shard)
    .flatMap((finding) => (ruled.has(finding.id) || isRaisedAgain(finding) ? [] : finding.id));
  return owed.length > 0 ? `\`responses\` does not say whether the edit fixed ${listOf(owed)}` : null;
}

function missingScores({ scores }: Answer, { dimensions }: Preset): string | null {
  const given = (id: string): number =>
    new Set(scores.filter((one) => one.dimension === id).map(({ score }) => score)).size;
  const absent = dimensions.filter(({ id }) => given(id) === 0).map(({ id }) => id);
  if (absent.length > 0) return `\`scores\` lacks ${absent.join(', ')}`;
  const doubled = dimensions.find(({ id }) => given(id) > 1);
  return doubled ? `\`scores\` gives ${doubled.id} several different scores` : null;
}

function missingDoubts({ recommendations = [] }: Answer): string | null {
  if (recommendations.length === 0) return 'there are no `recommendations`';
  const index = recommendations.findIndex(({ tradeoff, question }) => !tradeoff || !question);
  return index < 0 ? null : `recommendation ${index + 1} lacks its \`tradeoff\` or its \`question\``;
}
