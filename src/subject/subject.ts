/** What the user pointed at. */
export type Selection = SelectionSource & {
  /** `--path`, as typed. */
  only?: string[];
  /** Nothing but `only` was given. */
  isDefault?: boolean;
  /** While a merge, rebase or cherry-pick waits for its commit, leaves out what that brings in. */
  byHand?: boolean;
};

type SelectionSource =
  /** Without a name, the one that is checked out. */
  | { kind: 'branch'; name?: string }
  | { kind: 'uncommitted' | 'staged' | 'question' }
  /** A commit's `ref` may be a range. */
  | { kind: 'base' | 'commit'; ref: string }
  | { kind: 'pr'; number: number }
  /** `-` is standard input. */
  | { kind: 'patch'; path: string }
  | { kind: 'files'; paths: string[] }
  /** What a shell pipe held: a patch or a document. */
  | { kind: 'piped'; bytes: Uint8Array };

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** The enclosing function or section, as git names it. */
  heading: string;
  /** Each begins with a space, `+` or `-`. Secrets are masked, and there is no carriage return. */
  lines: string[];
}

/** Where a line of a notebook's source stands: in which cell, and on which line of the JSON. Both count from 1. */
export interface CellPlace {
  cell: number;
  line: number;
}

/** A changed file, or a document: one hunk whose lines are all added. */
export interface SubjectFile {
  path: string;
  oldPath: string | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed' | 'document';
  modeChanged: boolean;
  binary: boolean;
  added: number;
  removed: number;
  /** Empty for a skipped file. */
  hunks: Hunk[];
  /** Equal in two subjects exactly when the file's diff is. */
  digest: string;
  /** Why no seat is sent this file. */
  skipped: string | null;
  /** Set when the hunks are of a notebook's source: the place of each of its lines, on both sides. */
  notebook?: Record<'old' | 'new', CellPlace[]>;
  /** The diff of that notebook's JSON, until it has been scanned for secrets. */
  jsonHunks?: Hunk[];
}

/** A problem that code found without a model. */
export interface FloorHit {
  check: 'secret' | 'conflict-marker' | 'forbidden-pattern' | 'command';
  /** Absent means critical. A low hit, such as a test's key, is shown and never blocks. */
  severity?: 'critical' | 'low';
  title: string;
  detail: string;
  dimension: string;
  path: string | null;
  line: number | null;
  /** The line, masked. */
  quote: string | null;
  /** Names this very hit (which secret, which command on which subject) without revealing it. */
  digest: string;
}

export interface FloorCheck {
  /** "secrets", "conflict markers", "forbidden patterns", or the command line. */
  name: string;
  state: 'passed' | 'failed' | 'not_run';
  detail: string;
  hits: FloorHit[];
}

/** The reviewed tree and where it came from. */
export interface Snapshot {
  /** The checkout's top folder. */
  root: string;
  /** The commit that the change starts from; null before the first commit. */
  base: string | null;
  /** The newest commit within the subject. */
  head: string | null;
  branch: string | null;
  /** The frozen tree's id. */
  tree: string;
  /** Whether the checkout held exactly this tree when it was frozen. */
  isCheckout: boolean;
}

/** A frozen subject. It is plain data with secrets masked, and a run stores it whole. */
export interface Subject {
  kind: 'change' | 'patch' | 'documents' | 'question';
  /** What was taken, for the user: "login → main", "staged changes", "plan.md". */
  description: string;
  /** Equal exactly when base, content and `--path` are. The waivers file is no part of it. */
  id: string;
  snapshot: Snapshot | null;
  files: SubjectFile[];
  /** Only the files within `paths` are taken from the change that `whole` describes. The others are `outside`, some of them `withheld`. */
  narrowed?: { paths: string[]; whole: string; outside: string[]; withheld: string[] };
  /** Commit messages and the pull request's text: untrusted. */
  background: { title: string; text: string }[];
  /** What user and model should know, such as a submodule being out of view. */
  notes: string[];
  /** Found in added lines before masking, skipped and withheld files included. */
  hits: FloorHit[];
}

/** A subject before it is screened: nothing in it is masked yet. */
export interface UnscreenedSubject extends Omit<Subject, 'id' | 'hits'> {
  /** What a branch's commits wrote and later ones changed again, oldest first. */
  history?: { commit: string; file: SubjectFile }[];
}

/** A stretch of one file's diff: `from` and `to` (exclusive) count through the lines of all its hunks. */
export interface ShardPart {
  path: string;
  from: number;
  to: number;
}

/** As much of a subject as one turn reads. A question has one shard with no parts. */
export interface Shard {
  parts: ShardPart[];
}

/** A folder of installed packages in the user's checkout, and what in it no seat may read. The paths are absolute. */
export interface DependencySource {
  folder: string;
  hidden: string[];
}

/** The reviewed tree as plain files, outside any repository. */
export interface Workspace {
  folder: string;
  /** The masked text of a file, by its path in the reviewed tree; null for anything else. */
  read(path: string): string | null;
  /** For a notebook, of which `read` gives the source: the place of each line. */
  placesIn?(path: string): CellPlace[] | undefined;
  /** Every path that `read` answers for. */
  paths(): readonly string[];
  /** Searched for when a seat first asks. */
  dependencies: () => Promise<DependencySource[]>;
  release(): Promise<void>;
}
