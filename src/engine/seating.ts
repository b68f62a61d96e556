import type { SeatRef } from '../config/config.ts';
import type { SeatRegistry } from '../seats/seat.ts';
import { chooseSeats, type SeatChoice, type SeatNeeds, vendorOf } from './choose-seats.ts';
import type { RunContext } from './context.ts';
import type { Author, Participant } from './events.ts';

/** What a participant does in a run, whichever seat it has. */
type Duties = Pick<Participant, 'role' | 'position' | 'persona' | 'weight' | 'searches'>;

interface ReviewerNeeds extends Pick<SeatNeeds, 'named' | 'prefers'> {
  author: SeatRef | null;
  title?: string;
}

/** Where neither the user nor the configuration says who wrote a subject. */
const USUAL_AUTHOR: SeatRef = { seat: 'claude', model: null };

export function toParticipant(
  choice: Omit<SeatChoice, 'standsIn'>,
  duties: Duties,
  seatRegistry: SeatRegistry,
  seated: readonly Participant[],
): Participant {
  const seat = seatRegistry.seat(choice.seat);
  const isFree = (id: string): boolean => seated.every((other) => other.id !== id);
  const suffixes = ['', ...(choice.model ? [`:${choice.model}`] : []), ...seated.map((_, index) => `#${index + 2}`)];
  const suffix = suffixes.find((ending) => isFree(choice.seat + ending)) ?? '';
  return {
    ...duties,
    id: choice.seat + suffix,
    label: seat.label + suffix.replace(/^:/, ' ').replace(/^#/, ' #'),
    seat: choice.seat,
    vendor: vendorOf(choice, seatRegistry),
    model: choice.model,
    named: choice.named,
    ...(choice.pickedModel && { pickedModel: true }),
    searches: duties.searches && seat.searches,
    replacedBy: null,
  };
}

/**
 * The only reviewer of someone's work, and who that someone is: `author`, else the seat that builds for this project.
 * Its prompt is its brief, so it needs no persona.
 */
export async function chooseReviewer(
  { author: given, title = 'reviewer', ...needs }: ReviewerNeeds,
  context: Pick<RunContext, 'seatRegistry' | 'project'>,
): Promise<{ author: Author; reviewer: Participant | null; standsIn: boolean }> {
  const { seatRegistry, project } = context;
  const author = identifyAuthor(given, context);
  // An author who is only presumed may not be installed, so it reviews only if it is detected.
  const beside = (given ?? project.config.builder) ? [author] : [];
  const [choice] = await chooseSeats([{ ...needs, independentOf: author }], seatRegistry, { beside });
  const duties = { role: 'member', persona: { title, brief: '' }, weight: 1, searches: false } as const;
  const reviewer = choice ? toParticipant(choice, duties, seatRegistry, []) : null;
  return { author, reviewer, standsIn: choice?.standsIn ?? false };
}

export function identifyAuthor(
  given: SeatRef | null,
  { project, seatRegistry }: Pick<RunContext, 'seatRegistry' | 'project'>,
): Author {
  const { seat, model } = given ?? project.config.builder ?? USUAL_AUTHOR;
  const author = { seat, model: model ?? seatRegistry.seat(seat).model };
  return { ...author, vendor: vendorOf(author, seatRegistry) };
}

/** What these seats have to tell the user before any of them is asked. */
export function seatNotices(seats: readonly { seat: string }[], seatRegistry: SeatRegistry): string[] {
  return [...new Set(seats.flatMap(({ seat }) => [...(seatRegistry.seat(seat).notices ?? [])]))];
}
