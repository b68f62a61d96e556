import type { SeatRef } from '../config/config.ts';
import { type SeatRegistry, UNKNOWN_VENDOR } from '../seats/seat.ts';
import { isSameModel } from './queries.ts';

/** What a role needs of its seat. */
export interface SeatNeeds {
  /** The user's choice, which always stands. */
  named?: SeatRef | null;
  /** The role's usual seats, best first. */
  prefers?: readonly string[];
  /** It must be able to edit files. */
  writes?: boolean;
  /** The author for a reviewer, and the reviewer for a builder. This outweighs `prefers`. */
  independentOf?: SeatRef | null;
}

export interface SeatChoice extends SeatRef {
  named: boolean;
  /** The user named the seat alone, and council picked its model. */
  pickedModel?: boolean;
  /** It is neither named nor one of the role's usual seats. */
  standsIn: boolean;
}

export interface OtherSeats {
  /** Seats that the user has in use already. A stand-in differs from them where it can, and else is one of them. */
  beside?: readonly SeatRef[];
  /** Seats that have proved unusable. */
  without?: readonly string[];
  /** Models that their seats have refused. */
  refused?: readonly SeatRef[];
}

/** The lower its rank, the more independent it is. */
type Offer = SeatRef & { rank: number };

/** A seat that refuses every model, as one with a wrong address does, is not taken through its whole list. */
const MOST_MODELS = 4;

/**
 * The one place where seats are chosen. Each role gets the seat that the user named, else its usual seat,
 * else the present seat that is most independent of the others. Null where no seat can fill it.
 */
export async function chooseSeats(
  roles: readonly SeatNeeds[],
  registry: SeatRegistry,
  { beside = [], without = [], refused = [] }: OtherSeats = {},
): Promise<(SeatChoice | null)[]> {
  const present = roles.every(({ named }) => named) ? [] : await registry.detect();
  const ableFor = ({ writes }: SeatNeeds, names: readonly string[]): string[] =>
    [...new Set(names)].filter((name) => !without.includes(name) && (!writes || registry.seat(name).builds));
  const survey = (ref: SeatRef | null | undefined): unknown => ref && registry.seat(ref.seat).survey?.(ref.model);

  await Promise.all(roles.map(({ named }) => survey(named)));
  const choices = roles.map((role): SeatChoice | null => {
    const seat = role.named?.seat ?? usualSeat(role, ableFor(role, present), registry);
    if (seat === undefined) return null;
    const { model, picksModel } = registry.seat(seat);
    const picked = role.named?.model === null && picksModel && { pickedModel: true };
    return { seat, model: role.named?.model ?? model, named: Boolean(role.named), standsIn: false, ...picked };
  });
  for (const [index, role] of roles.entries()) {
    if (choices[index]) continue;
    const taken = [...beside, ...choices.filter((choice) => choice !== null)];
    const names = ableFor(role, [...present, ...taken.map(({ seat }) => seat)]);
    const best = await mostIndependent(names, { taken, avoided: role.independentOf, refused }, registry);
    choices[index] = best && { ...best, named: false, standsIn: true };
  }
  await Promise.all(choices.filter((choice) => !choice?.named).map(survey));
  return choices;
}

/** The model with which a seat that has refused one goes on. Null when it has no other. */
export function nextModelOf(
  seat: string,
  registry: SeatRegistry,
  { beside = [], refused = [] }: OtherSeats,
): Promise<SeatRef | null> {
  return mostIndependent([seat], { taken: beside, refused }, registry);
}

export function vendorOf({ seat: name, model }: SeatRef, registry: SeatRegistry): string {
  const seat = registry.seat(name);
  return seat.vendorOf?.(model ?? seat.model) ?? seat.vendor;
}

function usualSeat(
  { prefers = [], independentOf }: SeatNeeds,
  names: readonly string[],
  registry: SeatRegistry,
): string | undefined {
  const isApart = (seat: string): boolean =>
    !independentOf || !isRelated({ seat, model: null }, independentOf, registry);
  return prefers.find((seat) => names.includes(seat) && isApart(seat));
}

/** Another vendor, else a seat whose vendor is unknown, else another model, else the same model in a fresh conversation. */
async function mostIndependent(
  names: readonly string[],
  { taken, avoided, refused }: { taken: readonly SeatRef[]; avoided?: SeatRef | null; refused: readonly SeatRef[] },
  registry: SeatRegistry,
): Promise<SeatRef | null> {
  const others = avoided ? [...taken, avoided] : taken;
  const isAvoided = ({ seat }: SeatRef): number => Number(seat === avoided?.seat);
  const bestOffer = (): Offer | undefined =>
    names
      .flatMap((name) => offerOf(name, others, refused, registry) ?? [])
      .sort((one, other) => isAvoided(one) - isAvoided(other) || one.rank - other.rank)[0];
  if (refused.length > 0 || (bestOffer()?.rank ?? 0) > 1) {
    await Promise.all(names.flatMap((name) => registry.seat(name).findModels?.() ?? []));
  }
  const best = bestOffer();
  return best ? { seat: best.seat, model: best.model } : null;
}

/** The model with which a seat differs most from `others`. Null when all of its models have been refused. */
function offerOf(
  name: string,
  others: readonly SeatRef[],
  refused: readonly SeatRef[],
  registry: SeatRegistry,
): Offer | null {
  const seat = registry.seat(name);
  const [first = null] = seat.models;
  const isOpen = (model: string | null): boolean =>
    !refused.some((one) => one.seat === name && (one.model ?? first) === (model ?? first));
  const open = seat.models.slice(0, MOST_MODELS).filter(isOpen);
  // A CLI's list goes on with older models. A third role does better with the first one again.
  const models = seat.findModels ? open.slice(0, 2) : open;
  const model = isOpen(seat.model) ? seat.model : models[0];
  if (model === undefined) return null;

  const usual = { seat: name, model };
  const related = others.filter((other) => isRelated(usual, other, registry));
  if (related.length === 0) return { ...usual, rank: vendorOf(usual, registry) === UNKNOWN_VENDOR ? 1 : 0 };
  const inUse = related.flatMap((other) => modelOf(other, registry) ?? first ?? []);
  const spare = (models.length > 0 ? models : [model]).find(
    (one) => one !== null && inUse.length > 0 && !inUse.some((used) => isSameModel(used, one)),
  );
  if (spare) return { seat: name, model: spare, rank: 2 };
  const own = related.filter((other) => other.seat === name);
  const shared = own.find((other) => isOpen(other.model))?.model ?? null;
  return { seat: name, model: model ?? shared, rank: own.length > 0 ? 4 : 3 };
}

/** One seat, one vendor, or one model behind two seats. */
function isRelated(one: SeatRef, other: SeatRef, registry: SeatRegistry): boolean {
  if (one.seat === other.seat) return true;
  const vendors = [one, other].map((ref) => vendorOf(ref, registry));
  if (!vendors.includes(UNKNOWN_VENDOR)) return vendors[0] === vendors[1];
  const [mine, theirs] = [one, other].map((ref) => modelOf(ref, registry));
  return Boolean(mine && theirs && isSameModel(mine, theirs));
}

function modelOf({ seat, model }: SeatRef, registry: SeatRegistry): string | null {
  return model ?? registry.seat(seat).model;
}
