import { oneLine } from '../../common/text.ts';
import type { ChatReply } from './reply.ts';

/** A part of a request that a server may refuse. */
export interface Negotiable {
  /** The ways to send it, from the best to the plainest. */
  forms: object[];
  /** Matches a complaint about it. */
  namedBy: RegExp;
  /** What it is called, if the user asked for it and so must be told when it is left out. */
  title?: string;
}

type Fields = Record<string, Negotiable>;
/** Which form of each field is sent. An absent field has its best. */
type Terms = Record<string, number>;

export type Negotiate = (
  model: string | null,
  fields: Fields,
  ask: (agreed: object) => Promise<ChatReply>,
) => Promise<ChatReply>;

/** Asks again with a plainer request while the server refuses one, and keeps to what worked for each model. */
export function createNegotiator(seat: string, notices: Set<string>): Negotiate {
  const settled = new Map<string | null, Terms>();
  return async (model, fields, ask) => {
    let known = settled.get(model) ?? {};
    let guesses = guessesFrom(known, fields);
    let terms: Terms | undefined = known;
    for (;;) {
      const sent: Terms = terms;
      const formOf = (name: string): number => sent[name] ?? 0;
      const entries = Object.entries(fields);
      const reply = await ask(Object.assign({}, ...entries.map(([name, { forms }]) => forms[formOf(name)])));
      if (!reply.error) {
        settled.set(model, sent);
        for (const [name, field] of entries) {
          if (field.title && formOf(name) > 0 && !hasPlainer(field, formOf(name))) {
            notices.add(`${seat} takes no ${field.title} for ${oneLine(model ?? 'its model', 60)}, so none was set.`);
          }
        }
        return reply;
      }
      if (reply.text || !reply.complaint || !['crashed', 'model_unknown'].includes(reply.error.kind)) return reply;
      const { status, text } = reply.complaint;
      const named = entries.find(([name, field]) => field.namedBy.test(text) && hasPlainer(field, formOf(name)));
      if (named) {
        known = { ...known, [named[0]]: formOf(named[0]) + 1 };
        guesses = guessesFrom(known, fields);
      }
      const isBadRequest = reply.error.kind === 'crashed' && (status === 400 || status === 422);
      terms = named ? known : isBadRequest || /requested parameters/.test(text) ? guesses.shift() : undefined;
      if (!terms) return reply;
    }
  };
}

function hasPlainer({ forms }: Negotiable, form: number): boolean {
  return form < forms.length - 1;
}

/** For a complaint that names no field: each plainer form alone, and then the plainest request of all. */
function guessesFrom(known: Terms, fields: Fields): Terms[] {
  const plainer = Object.entries(fields).map(([name, { forms }]) =>
    [...forms.keys()].slice((known[name] ?? 0) + 1).map((form) => ({ [name]: form })),
  );
  const steps = plainer.flat();
  const all: Terms[] = plainer.filter(({ length }) => length > 0).length > 1 ? [Object.assign({}, ...steps)] : [];
  return [...steps, ...all].map((step) => ({ ...known, ...step }));
}
