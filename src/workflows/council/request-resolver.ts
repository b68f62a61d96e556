import { isDeepStrictEqual } from 'node:util';
import { CouncilError } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import type { Preset, Route } from '../../config/presets/preset.ts';
import type { PresetIndex } from '../../config/presets/read.ts';
import { routeRequest } from '../../config/presets/routing.ts';
import type { RunContext } from '../../engine/context.ts';
import { freezeSubject } from '../../subject/freeze.ts';
import { missingDocuments, namedFiles } from '../../subject/named-files.ts';
import type { Selection, Subject } from '../../subject/subject.ts';
import { type ResolvedSelection, resolveTarget } from '../../subject/target.ts';
import { noteChangeLeftOut } from './left-out.ts';
import type { SubjectChoice } from './words/subject-words.ts';
import { chooseSubject } from './words/subject-words.ts';

const DEFAULT_REQUESTS: Record<Subject['kind'], string> = {
  change: 'Review this change.',
  patch: 'Review this change.',
  documents: 'Review this.',
  question: '',
};

export interface ResolvedRequest {
  request: string;
  route: Route;
  preset: Preset;
  subject: Subject;
  /** The request without the words that chose the subject, where any did. */
  topic?: string;
  /** For the user: what the words were taken to mean. */
  notes?: string[];
}

interface Taken {
  subject: Subject;
  /** Says so, if it leaves the user's change out. */
  leftOut: string[];
}

/** Works out which preset and which subject a request means. */
export class RequestResolver {
  readonly #context: RunContext;
  readonly #selection: Selection | null;
  readonly #ci: boolean;
  /** Resolved already, for its first use only: a branch moves on. */
  #target: ResolvedSelection | null;
  #presets: PresetIndex;
  /** Standard input can be read only once. */
  #fromInput: Subject | null = null;
  readonly #previews = new Map<string, Promise<Taken>>();
  /** Of the request that was read last, as the room asks at each frame. */
  #choice: (SubjectChoice & { request: string }) | null = null;

  #picked: { selection: Selection; resolver: RequestResolver } | null = null;

  private constructor(
    context: RunContext,
    selection: Selection | null,
    ci: boolean,
    target: ResolvedSelection | null,
    presets: PresetIndex,
  ) {
    this.#presets = presets;
    this.#context = context;
    this.#selection = selection;
    this.#ci = ci;
    this.#target = target;
  }

  static async open(
    context: RunContext,
    selection: Selection | null,
    ci: boolean,
    target: ResolvedSelection | null,
  ): Promise<RequestResolver> {
    const resolver = new RequestResolver(context, selection, ci, target, await context.project.presets());
    if (selection && readsInput(selection)) resolver.#fromInput = await resolver.#freeze(selection);
    return resolver;
  }

  /** The same with a subject that the user picked in the room, which wins over the flags but for `--path`. */
  about(picked: Selection | null): RequestResolver {
    if (picked === null) return this;
    if (this.#picked?.selection !== picked) {
      const selection = { ...picked, only: this.#selection?.only };
      const resolver = new RequestResolver(this.#context, selection, this.#ci, null, this.#presets);
      this.#picked = { selection: picked, resolver };
    }
    return this.#picked.resolver;
  }

  async presets(): Promise<Preset[]> {
    this.#picked = null;
    this.#presets = await this.#context.project.presets();
    return this.#presets.all();
  }

  route(request: string, chosen: string | null): Route {
    return routeRequest({ request, presets: this.#presets, chosen, change: this.#whyCode(request) });
  }

  /** The subject as it is now. A preview may be as old as the first one of the same selection. */
  async resolve(request: string, chosen: string | null, use: 'run' | 'preview' = 'run'): Promise<ResolvedRequest> {
    if (use === 'run') this.#choice = null;
    // Routing by words needs them all, and a key should not wait for that.
    else this.#presets.all();
    const choice = this.#choose(request);
    if (choice.refusal) throw choice.refusal;
    const route = this.route(request, chosen);
    const preset = this.presetOf(route);
    const selection = choice.selection ?? this.#impliedBy(request, preset);
    // While "PR 421" is typed, it passes through two other pull requests.
    if (use === 'preview' && selection.kind === 'pr' && this.#selection?.kind !== 'pr')
      throw new CouncilError(`Pull request #${selection.number} is fetched when the review starts.`, '');
    const key = JSON.stringify(this.#fromInput ? null : selection);
    if (use === 'run') this.#previews.clear();
    const frozen = this.#previews.get(key) ?? this.#take(selection);
    if (use === 'preview') this.#previews.set(key, frozen);

    const { subject, leftOut } = await frozen;
    const asked = request.trim() || DEFAULT_REQUESTS[subject.kind];
    if (asked === '' && use === 'run') {
      throw new CouncilError(
        `The ${preset.name} council has no question and no file to look at.`,
        'Give a request in quotes, or a document with --file.',
      );
    }
    const missing = choice.selection || preset.code ? [] : missingDocuments(request, this.#context.folders);
    const notes = missing.map((name) => `The request names ${name}, but there is no such file, so no seat read it.`);
    return {
      request: asked,
      route,
      preset,
      subject: { ...subject, notes: [...subject.notes, ...notes] },
      topic: choice.words ? choice.rest : undefined,
      notes: [...choice.notes, ...leftOut],
    };
  }

  presetOf(route: Route): Preset {
    return this.#presets.get(route.preset);
  }

  #choose(request: string): SubjectChoice {
    if (this.#choice?.request !== request)
      this.#choice = { ...chooseSubject(request, this.#selection, this.#context.folders), request };
    return this.#choice;
  }

  #impliedBy(request: string, preset: Preset): Selection {
    if (preset.code) return { kind: 'branch' };
    const paths = namedFiles(request, this.#context.folders);
    if (paths.length > 0) return { kind: 'files', paths };
    return { kind: this.#choose(request).namesOwnChange ? 'branch' : 'question' };
  }

  async #take(selection: Selection): Promise<Taken> {
    const subject = await this.#freeze(selection);
    const isImplied = subject.kind === 'question' && this.#selection === null;
    return { subject, leftOut: isImplied ? await noteChangeLeftOut(subject, this.#context.folders) : [] };
  }

  async #freeze(selection: Selection): Promise<Subject> {
    if (this.#fromInput) return this.#fromInput;
    const { folders, project } = this.#context;
    const resolved = isDeepStrictEqual(this.#target?.selection, selection) ? this.#target : null;
    this.#target = null;
    return freezeSubject(resolved ?? (await resolveTarget(selection, folders)), { folders, config: project.config });
  }

  #whyCode(request: string): string | null {
    const kind = this.#selection?.kind;
    if (this.#ci) return '--mode ci';
    const { words } = this.#choose(request);
    if (words) return `the words "${oneLine(words, 60)}"`;
    if (kind === 'piped') return this.#fromInput?.kind === 'patch' ? 'the piped diff' : null;
    if (kind === 'files' || kind === 'question') return null;
    if (kind) return kind === 'branch' ? 'the current change' : `--${kind}`;
    return request.trim() === '' ? 'the current change' : null;
  }
}

function readsInput(selection: Selection): boolean {
  if (selection.kind === 'files') return selection.paths.includes('-');
  return selection.kind === 'piped' || (selection.kind === 'patch' && selection.path === '-');
}
