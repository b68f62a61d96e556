import type { SeatRef } from '../../config/config.ts';
import type { RunContext } from '../../engine/context.ts';
import { isSameModel } from '../../engine/queries.ts';
import { type Choice, chooseSeats, vendorOf } from '../../engine/seating.ts';

/** A seat with all that its independence depends on. */
export interface Identity extends SeatRef {
  vendor: string;
}

/** The steps that name the peer. The other three follow from who the peer turns out to be. */
export type NamedBy = 'flag' | 'project' | 'user';

export type Step = NamedBy | 'other_vendor' | 'author_family' | 'author_model';

const USUAL_AUTHOR: SeatRef = { seat: 'claude', model: null };

/** Without `--author`, the seat that builds for this project is taken to have written the subject. */
export function identifyAuthor(given: SeatRef | null, { project, seatRegistry }: RunContext): Identity {
  const { seat, model } = given ?? project.config.builder ?? USUAL_AUTHOR;
  const author = { seat, model: model ?? seatRegistry.seat(seat).model };
  return { ...author, vendor: vendorOf(author, seatRegistry) };
}

export async function choosePeer(
  flagged: SeatRef | null,
  author: Identity,
  { project, seatRegistry }: RunContext,
): Promise<{ peer: Choice | null; namedBy: NamedBy | null }> {
  const named = flagged ?? project.config.peer_review.provider;
  const origin = flagged ? 'flag' : project.origin('peer_review.provider');
  const [peer = null] = await chooseSeats([{ named, defaults: [] }], seatRegistry, [author]);
  return { peer, namedBy: origin === 'default' ? null : origin };
}

/** The step of the fallback that gave a peer whom nobody named. `model` is the one that was asked for. */
export function fallbackStep(author: Identity, { vendor, model }: Identity): Step {
  if (vendor !== author.vendor) return 'other_vendor';
  return model === null || (author.model !== null && isSameModel(model, author.model))
    ? 'author_model'
    : 'author_family';
}
