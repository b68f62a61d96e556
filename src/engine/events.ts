import type { Severity } from '../common/severity.ts';
import type { QualityGate, SeatRef } from '../config/config.ts';
import type { Effort } from '../config/effort.ts';
import type { Persona, Preset, Route } from '../config/presets/preset.ts';
import type { Finding, Triage } from '../findings/finding.ts';
import type { Waiver } from '../findings/waivers/file.ts';
import type { Failure } from '../seats/failure.ts';
import type { TurnProgress, Usage } from '../seats/seat.ts';
import type { Guideline } from '../subject/guidelines/guideline.ts';
import type { FloorCheck, Shard, Subject } from '../subject/subject.ts';
import type { Answer } from './answers/answer.ts';
import type { Remains } from './answers/form.ts';
import type { Decision, Override } from './decision.ts';

/** A seat in a role. */
export interface Participant {
  /** Unique in the run: the seat's name, with the model or a number added when the seat sits twice. */
  id: string;
  label: string;
  seat: string;
  vendor: string;
  model: string | null;
  role: 'member' | 'chairman' | 'builder';
  /** Its part in a kind of review whose members differ, such as the rail's `peer`. A stand-in takes it over. */
  position?: string;
  /** Other seats know a council's member as "Member" and this letter. */
  letter?: string;
  persona: Persona;
  weight: number;
  /** The user chose this seat, so a member is never replaced. */
  named: boolean;
  /** The user named the seat and council picked its model, so that may be replaced. */
  pickedModel?: boolean;
  /** Whether it may search the web in this run. */
  searches: boolean;
  /** The participant that took this role over. */
  replacedBy: string | null;
}

/** The seat that wrote a subject, with all that independence from it depends on. */
export interface Author extends SeatRef {
  vendor: string;
}

/** The rules that a run is held to, fixed at its start. */
export interface Rules<Terms = unknown> {
  /** Null for a workflow. */
  preset: Preset | null;
  route: Route | null;
  /** The request without the words that chose the subject, where any did. Its history goes by this. */
  topic?: string;
  gate: QualityGate;
  quorum: number;
  extraRounds: number;
  /** `--mode ci`. */
  ci: boolean;
  acceptNewWaivers: boolean;
  lang: string | null;
  guidelines: Guideline[];
  setup: string | null;
  doneWhen: string[];
  /** Set once seats may give proofs: with each grave finding, or only when the user asks for one. */
  prove?: 'always' | 'on_request';
  /** What a proof can run with, in words for the seats. */
  proofTools?: string;
  /** Who wrote the subject. A reviewer's independence is from it. */
  author?: Author;
  /** With no chairman, the one reviewer's responses are rulings: it can close a finding of an earlier review. */
  reviewerRules?: boolean;
  /** What the kind of review needs besides, to prompt and to decide. */
  workflow: Terms;
  /** Where the seats are defined, so that a later command finds the same ones. Absent `revision`: the working tree. */
  source?: { configFile: string | null; revision?: string | null; effort?: Effort };
}

/** What a run takes from an earlier one. */
export type Lineage =
  /** The answers of a re-review cover only part of the change, so its reuse takes over what it carried too. */
  ({ kind: 'reused'; run: string } & Partial<Carried>) | ({ kind: 'incremental'; run: string } & Carried);

interface Carried {
  /** Files whose diff is unchanged, and which no seat is sent again. */
  carriedFiles: string[];
  /** Each earlier score, with the fingerprints of the counting findings behind it. */
  scores: { dimension: string; score: number; findings: string[] }[];
  /** Digests of the lines that were added since, which tell a fix from a refutation. */
  newLines?: string[];
}

/** What a run keeps of the JSON result that it was opened from. All of it is that file's claim. */
export interface Imported {
  digest: string;
  workedMs: number;
  decision: Decision;
  /** The critical and high findings that counted. */
  grave: string[];
  /** Fields of the public result, which are printed as they came. */
  reported: object;
}

export interface RunStart<Terms = unknown> {
  /** The workflow's name. */
  kind: string;
  request: string;
  subject: Subject;
  shards: Shard[];
  rules: Rules<Terms>;
  lineage: Lineage | null;
  /** The workflow run that this review belongs to. */
  parent: string | null;
  /** The seats are the demo's scripted voices. */
  scripted: boolean;
  imported?: Imported;
}

export interface Stage {
  /** The kind of review names its stages. */
  name: string;
  /** 0 for the blind opinions, 1 for the first rebuttal and synthesis. */
  round: number;
  /** The point of an extra round. */
  question?: { text: string; by: 'chairman' | 'user'; finding: string | null };
  /** Only these participants speak. */
  only?: string[];
  /** In a proof stage: who is asked for which finding's script, in which of its conversations. */
  asks?: { finding: string; participant: string; shard: number }[];
  /** In a proof stage: the scripts have failed once. */
  isSecondTry?: boolean;
}

/** A script that council runs. */
export interface ProofTask {
  id: string;
  title: string;
  /** What came of it, in a word or two. Null while it runs. */
  result: string | null;
}

export interface TurnKey {
  participant: string;
  stage: string;
  round: number;
  shard: number;
  attempt: number;
}

export interface TurnFacts {
  /** What the seat wrote, with secrets masked. */
  raw: string;
  usage: Usage | null;
  model: string | null;
  payer: string | null;
}

/** A finding's triage before the user's word, and that of the duplicates which the word covered too. */
export interface TriageStep {
  finding: string;
  before: Triage;
  duplicates?: TriageStep[];
  /** It is undone together with the action before it. */
  joinsLast?: boolean;
}

/** Something that the user did, with what it takes to undo it. */
export type Action =
  | ({ type: 'accept' | 'apply' } & TriageStep)
  | ({ type: 'dismiss'; reason: string } & TriageStep)
  | ({ type: 'severity'; severity: Severity; reason: string } & TriageStep)
  /** `waivers` are the entries that it took out of the file. */
  | ({ type: 'reopen'; waivers: Waiver[] } & TriageStep)
  | { type: 'raise'; finding: string }
  | { type: 'override'; override: Override; before: Override | null };

export type DurableEvent =
  | ({ type: 'started'; run: string } & RunStart)
  /** Everyone who sits or sat, in order. */
  | { type: 'seated'; participants: Participant[] }
  | { type: 'stage-started'; stage: Stage }
  /** `findings` are those that the stage's answers added or changed: one event, so that a crash cannot apply them twice. */
  | { type: 'stage-ended'; findings: Finding[] }
  | { type: 'turn-started'; turn: TurnKey; prompt: string }
  | ({ type: 'turn-answered'; turn: TurnKey; answer: Answer } & TurnFacts)
  | ({ type: 'turn-failed'; turn: TurnKey; failure: Failure } & TurnFacts & Remains)
  /** Replaces any earlier check of the same name. */
  | { type: 'checked'; checks: FloorCheck[]; findings: Finding[] }
  /** Progress alone: what a proof shows arrives with its finding. */
  | { type: 'proving'; task: ProofTask }
  /** Findings to add, or to replace by id. */
  | { type: 'findings'; findings: Finding[] }
  | { type: 'decided'; decision: Decision }
  | { type: 'acted'; action: Action; findings: Finding[] }
  /** Takes back the latest action, and with a `raise` its finding. */
  | { type: 'undone'; findings: Finding[] }
  /** The rules as they stand after the user's word, such as a label. */
  | { type: 'amended'; rules: Rules }
  /** An override from an earlier run does not hold for this one. */
  | { type: 'override-lapsed' }
  | { type: 'notice'; text: string }
  | { type: 'ended'; how: 'finished' | 'interrupted' };

export interface TrailEntry {
  kind: 'step' | 'thought';
  text: string;
}

/** The latest of what a turn has done and thought, with secrets masked. */
export interface Trail {
  entries: TrailEntry[];
  dropped: number;
}

export type ShownProgress = Exclude<TurnProgress, { type: TrailEntry['kind'] }> | { type: 'trail'; trail: Trail };

/** Shown live and never stored. */
export type TransientEvent = { type: 'progress'; turn: TurnKey; progress: ShownProgress };

export type RunEvent = (DurableEvent | TransientEvent) & { at: number };
