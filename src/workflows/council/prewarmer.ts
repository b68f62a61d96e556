import { CouncilError, messageOf } from '../../common/errors.ts';
import type { Route } from '../../config/presets/preset.ts';
import type { RunContext } from '../../engine/context.ts';
import { formFor } from '../../engine/review/kind.ts';
import { planReview } from '../../engine/review/plan.ts';
import { readingTerms } from '../../engine/review/stage-runner.ts';
import { howToAddASeat } from '../../seats/catalogue.ts';
import { COUNCIL } from './kind.ts';
import type { RequestResolver, ResolvedRequest } from './request-resolver.ts';
import type { Preview } from './room-api.ts';
import { warmCouncil } from './roster.ts';

interface TypedRequest {
  request: string;
  preset: string | null;
  /** No council sits, which might be reading the workspace. */
  isIdle: boolean;
}

/** Gets a likely council ready while the user types, and says what it would be. Nothing here costs quota. */
export async function prewarm(typed: TypedRequest, resolver: RequestResolver, context: RunContext): Promise<Preview> {
  const route = resolver.route(typed.request, typed.preset);
  const [subject, seats] = await Promise.all([
    previewSubject(typed, resolver, context),
    previewSeats(route, resolver, context),
  ]);
  return { route, ...subject, seats };
}

async function previewSubject(
  { request, preset, isIdle }: TypedRequest,
  resolver: RequestResolver,
  context: RunContext,
): Promise<Pick<Preview, 'subject' | 'notes'>> {
  try {
    const resolved = await resolver.resolve(request, preset, 'preview');
    // A failure here is reported by the run that meets it.
    if (isIdle && resolved.subject.files.length > 0) openConversations(resolved, context).catch(() => {});
    return { subject: resolved.subject, notes: resolved.notes };
  } catch (error) {
    return { subject: { problem: messageOf(error) } };
  }
}

/** All that a council does before its first question: the workspace, the plan and everyone's conversations. */
async function openConversations({ request, subject, ...input }: ResolvedRequest, context: RunContext): Promise<void> {
  const [workspace, { participants, start }] = await Promise.all([
    context.workspaces.workspaceOf(subject),
    planReview(COUNCIL, { request, subject, input: { ...input, fresh: true } }, context),
  ]);
  for (const one of participants) {
    context.conversations.prime(
      one,
      readingTerms(formFor(COUNCIL, one, start), context.seatRegistry.seat(one.seat), workspace),
    );
  }
}

async function previewSeats(route: Route, resolver: RequestResolver, context: RunContext): Promise<Preview['seats']> {
  try {
    const participants = await warmCouncil(resolver.presetOf(route), context);
    if (participants.length === 0) return [{ label: 'No seat', role: '', ready: false, note: howToAddASeat() }];
    return participants.map(({ label, role, persona, model }) => ({
      label,
      role: role === 'chairman' ? 'chairman' : persona.title,
      ready: true,
      note: model ?? '',
    }));
  } catch (error) {
    const remedy = error instanceof CouncilError ? ` ${error.remedy}` : '';
    return [{ label: 'Seats', role: '', ready: false, note: messageOf(error) + remedy }];
  }
}
