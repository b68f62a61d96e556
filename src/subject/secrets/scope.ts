import { AsyncLocalStorage } from 'node:async_hooks';
import type { Subject } from '../subject.ts';
import { KnownSecrets } from './known.ts';

// A run stores its subject whole, so the values are kept beside it and go when it does.
const bySubject = new WeakMap<object, KnownSecrets>();
const scope = new AsyncLocalStorage<KnownSecrets>();

/** What the work in hand has met. Outside any scope, nothing outlasts one text. */
export function knownSecrets(): KnownSecrets {
  return scope.getStore() ?? new KnownSecrets();
}

/** Runs a command or a tool call, which learns the secrets of all its subjects and of no other's. */
export function withOwnSecrets<T>(work: () => T): T {
  return scope.run(new KnownSecrets(), work);
}

/** Freezes a subject knowing no secret, and keeps those that it meets for `withSecretsOf`. */
export async function collectSecrets(freeze: () => Promise<Subject>): Promise<Subject> {
  const known = new KnownSecrets(scope.getStore());
  const subject = await scope.run(known, freeze);
  bySubject.set(keyOf(subject), known);
  return subject;
}

/** Runs work on a subject, knowing its secrets alone. One read back from the record learns them from its workspace. */
export function withSecretsOf<T>(subject: Subject, work: () => T): T {
  return scope.run(secretsOf(subject), work);
}

/** For another object that is the same subject: a new run's copy of it, or one frozen again. */
export function shareSecrets(from: Subject, to: Subject): void {
  secretsOf(to).addAll(secretsOf(from));
}

function secretsOf(subject: Subject): KnownSecrets {
  const known = bySubject.get(keyOf(subject)) ?? new KnownSecrets(scope.getStore());
  bySubject.set(keyOf(subject), known);
  return known;
}

/** A copy of a subject with fewer files still has its snapshot. */
function keyOf(subject: Subject): object {
  return subject.snapshot ?? subject.files;
}
