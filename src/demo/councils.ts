import { CouncilError } from '../common/errors.ts';
import type { Session } from '../engine/driver.ts';
import type { ReviewPlan } from '../engine/review/plan.ts';
import type { ReviewSession } from '../engine/review/session.ts';
import { readDebates } from '../seats/scripted/scripts.ts';
import type { Selection, Subject } from '../subject/subject.ts';
import { Councils } from '../workflows/council/councils.ts';
import { RequestResolver } from '../workflows/council/request-resolver.ts';
import type { Preview } from '../workflows/council/room-api.ts';
import { topicOf } from '../workflows/council/words/topic.ts';
import { type DemoOptions, openDemoContext } from './context.ts';

export const DEMO_REQUEST = 'Review this change.';

const NO_SCRIPT = 'The demo has no script for this, and only real seats could answer it.';
const WAY_ON = 'Esc clears what you chose and typed. Ctrl+P then offers a debate for each preset.';

/** Real councils around scripted seats. */
export async function openDemo(options: DemoOptions): Promise<Councils> {
  const context = await openDemoContext(options, 'login');
  return new DemoCouncils(context, await RequestResolver.open(context, null, false, null), { fresh: true });
}

/** A preset brings its own request and subject, since the voices have a script for no other. */
class DemoCouncils extends Councils {
  /** Each preset's latest council, for switching back. */
  readonly #played = new Map<string, Session>();

  override async prepare(typed: string, chosen: string | null, picked: Selection | null = null): Promise<Preview> {
    const { preset } = this.route(typed, chosen, picked);
    const request = scriptedRequest(typed, preset);
    const preview = await super.prepare(request ?? typed, chosen, picked);
    if (request === null || 'problem' in preview.subject || !isScripted(preview.subject, preset))
      return { ...preview, subject: { problem: `${NO_SCRIPT} ${WAY_ON}` }, notes: [] };
    const isTyped = topicOf(request) === topicOf(typed);
    return { ...preview, notes: [isTyped ? 'Ctrl+P chooses another scripted debate.' : `The demo asks: ${request}`] };
  }

  override async plan(typed: string, chosen: string | null, picked: Selection | null = null): Promise<ReviewPlan> {
    const { preset } = this.route(typed, chosen, picked);
    const request = scriptedRequest(typed, preset);
    // Left to themselves the script's words choose the preset, and the room says which did.
    const plan = request === null ? null : await super.plan(request, picked && preset, picked);
    if (!plan || !isScripted(plan.start.subject, preset)) throw new CouncilError(NO_SCRIPT, WAY_ON);
    // The notes would say that the change is left out and unproved, which nobody asked about.
    return plan.start.subject.kind === 'change' ? plan : { ...plan, notes: [] };
  }

  override async convene(
    typed: string,
    chosen: string | null,
    picked: Selection | null = null,
  ): Promise<ReviewSession> {
    const session = await super.convene(typed, chosen, picked);
    this.#played.set(this.route(typed, chosen, picked).preset, session);
    return session;
  }

  override switchPreset(_from: Session, preset: string): Promise<ReviewSession> {
    const earlier = this.#played.get(preset);
    return earlier ? super.switchPreset(earlier, preset) : this.convene(DEMO_REQUEST, preset);
  }
}

/** What an empty box asks for stands for the preset's own request. Null for words that have no script. */
function scriptedRequest(typed: string, preset: string): string | null {
  const debate = readDebates().get(preset);
  if (!debate) return null;
  const topic = topicOf(typed);
  if (topic === topicOf(DEMO_REQUEST)) return debate.request;
  return [debate.request, ...debate.also].find((one) => topicOf(one) === topic) ?? null;
}

/** Whether it holds each file that the debate is about. */
function isScripted({ kind, files }: Subject, preset: string): boolean {
  const paths = Object.values(readDebates().get(preset)?.faults ?? {}).flatMap(({ path }) => path ?? []);
  return paths.length > 0 ? paths.every((path) => files.some((file) => file.path === path)) : kind === 'question';
}
