import { CouncilError } from '../../src/common/errors.ts';
import type { Session } from '../../src/engine/driver.ts';
import { bindKeys, type Key } from '../kit/keys.ts';
import type { Controls, Screen } from '../kit/screen.ts';
import type { TextEdit } from '../kit/text-box.ts';
import type { Navigation } from '../run/context.ts';
import type { Row, Size } from '../text/row.ts';
import { newStart, reduceStart, requestOf, type Start, type StartChange } from './start.ts';
import { START_KEYS, type StartContext } from './start-keys.ts';
import { startRows } from './start-rows.ts';

const RECENT_RUNS = 100;
// Long enough for the first frame, or the next key, to go first.
const PREPARE_MS = 80;

/** The request box. While the user types, the seats warm up and the likely subject is prepared. */
export class StartScreen implements Screen, StartContext {
  readonly controls: Controls;
  readonly navigation: Navigation;
  start: Start;
  #timer: NodeJS.Timeout | undefined;
  #asked = 0;

  constructor(controls: Controls, navigation: Navigation, request: string, preset: string | null) {
    this.controls = controls;
    this.navigation = navigation;
    this.start = newStart(request, preset);
  }

  enter(): () => void {
    this.#prepare();
    this.controls.attempt(async () =>
      this.change({ type: 'set', to: { runs: await this.navigation.councils.recent(RECENT_RUNS) } }),
    );
    return () => clearTimeout(this.#timer);
  }

  draw(size: Size): Row[] {
    const { councils } = this.navigation;
    const route = councils.route(requestOf(this.start), this.start.preset);
    return startRows(this.start, { route, scripted: councils.scripted, now: Date.now() }, size);
  }

  keys(): Key[] {
    return this.start.busy ? [] : bindKeys<StartContext>(START_KEYS, this);
  }

  edit(edit: TextEdit): void {
    if (!this.start.busy) this.change({ type: 'edit', edit });
  }

  change(change: StartChange): void {
    const before = this.start;
    this.start = reduceStart(before, change);
    if (requestOf(before) !== requestOf(this.start) || before.preset !== this.start.preset) this.#prepare();
  }

  async leaveFor(busy: string, session: () => Promise<Session>): Promise<void> {
    this.change({ type: 'set', to: { busy } });
    try {
      await this.navigation.showRun(session());
    } finally {
      this.change({ type: 'set', to: { busy: null } });
    }
  }

  #prepare(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.controls.attempt(() => this.#loadOutlook()), PREPARE_MS);
  }

  async #loadOutlook(): Promise<void> {
    const asked = ++this.#asked;
    const preview = await this.navigation.councils
      .prepare(requestOf(this.start), this.start.preset)
      .catch((error: unknown) => {
        // A dialog would take the keys from someone who is typing.
        if (error instanceof CouncilError)
          return { subject: { problem: `${error.message} ${error.remedy}` }, seats: [] };
        throw error;
      });
    if (asked === this.#asked) this.change({ type: 'set', to: { preview } });
  }
}
