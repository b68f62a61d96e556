import type { Preset, Route } from '../../config/presets/preset.ts';
import type { Session } from '../../engine/driver.ts';
import type { RecentCommit } from '../../git/recent-commits.ts';
import type { RunSummary } from '../../record/summary.ts';
import type { Selection, Subject } from '../../subject/subject.ts';
import type { Fix } from '../fix/fix.ts';
import type { FixOrder } from '../fix/start.ts';

/** What a request would convene, for the start screen. */
export interface Preview {
  route: Route;
  /** A message in place of the subject when it cannot be taken. */
  subject: Subject | { problem: string };
  /** What the words were taken to mean. */
  notes?: string[];
  seats: { label: string; role: string; ready: boolean; note: string }[];
}

/** What the room asks of the product. Methods reject with a CouncilError that can be shown as it is. */
export interface RoomApi {
  /** The seats are the demo's scripted voices. */
  readonly scripted: boolean;
  /** Instant, so that it can follow each key. `preset` and `subject` are the user's own choices, if any. */
  route(request: string, preset: string | null, subject?: Selection | null): Route;
  /** Warms the seats and prepares the likely subject. Cheap to repeat while the user types. */
  prepare(request: string, preset: string | null, subject?: Selection | null): Promise<Preview>;
  /** Read afresh from the files. */
  presets(): Promise<Preset[]>;
  /** Newest first. */
  commits(limit: number): Promise<RecentCommit[]>;
  /** A new council on the subject as it is now. */
  convene(request: string, preset: string | null, subject?: Selection | null): Promise<Session>;
  /** The same request and frozen subject under another preset. Work in `from` stops; a preset that ran before comes back at once. */
  switchPreset(from: Session, preset: string): Promise<Session>;
  /** Sets a builder to work on a run's findings, and has the result reviewed. */
  fix(order: FixOrder): Promise<Fix>;
  /** Newest first. */
  recent(limit: number): Promise<RunSummary[]>;
  /** A stored run, to triage and ask about. Asks no seat until an intent does. */
  open(run: string): Promise<Session>;
  close(): Promise<void>;
}
