/** A service that holds pull requests. All that posting knows of GitHub or GitLab is here. */
export interface CodeHost {
  name: string;
  /** Its word for a pull request, and the sign before one's number. */
  noun: string;
  sign: string;
  repoPattern: RegExp;
  remedies: Record<'token' | 'comment' | 'resolve', string>;
  /** The name that remotes know the server by. It never comes from a remote, as the token goes there. */
  server(): string;
  /** What its own CI says of the job. */
  repoInCi(): string | undefined;
  pullInCi(): number | undefined;
  /** The language of a code block that replaces an anchor's lines. */
  suggestionFence(anchor: Anchor): string;
  /** Breaks what the service would take for a command, even in a code block. */
  disarm(body: string): string;
  connect(repo: string, onWait: OnWait): Promise<HostedRepo>;
}

export type OnWait = (seconds: number) => void;

export interface HostedRepo {
  /** The numbers of the open pull requests that hold a commit. */
  pullsWith(commit: string): Promise<number[]>;
  pull(number: number): Promise<Pull>;
}

/** Anyone can write a comment that bears council's mark, so only those of the token's own user are listed. */
export interface Pull {
  /** Its latest commit. */
  head: string;
  url: string;
  /** The address of the repository's files, before the commit. */
  blobsUrl: string;
  /** Null while the service has no diff of the latest commit. */
  files(): Promise<DiffFile[] | null>;
  ownComments(): Promise<Comment[]>;
  /** Gives the comment's address. */
  addComment(body: string): Promise<string>;
  editComment(comment: Comment, body: string): Promise<void>;
  ownThreads(): Promise<Thread[]>;
  /** Gives the drafts that were taken: the service may refuse a line. */
  addThreads(drafts: ThreadDraft[]): Promise<ThreadDraft[]>;
  editThread(thread: Thread, body: string): Promise<void>;
  /** False when the token may not. */
  setResolved(thread: Thread, resolved: boolean): Promise<boolean>;
}

export interface DiffFile {
  path: string;
  oldPath: string;
  /** Empty when it is binary or too large. */
  patch: string;
}

export interface Comment {
  id: number;
  body: string;
  url: string;
}

/** A conversation on a line, by its first comment. */
export interface Thread extends Comment {
  /** Null when the token cannot see it. */
  threadId: string | null;
  path: string;
  resolved: boolean;
}

/** Lines within one hunk, numbered on one side. */
export interface Anchor {
  side: 'old' | 'new';
  first: number;
  last: number;
  /** Where the last line is unchanged, its number on the other side. */
  opposite: number | null;
}

export interface ThreadDraft extends Anchor, Omit<DiffFile, 'patch'> {
  /** The finding's id. */
  finding: string;
  body: string;
}
