// Runs before every test file.
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { isolate } from './environment.ts';

fc.configureGlobal({ seed: 20270102 });
afterAll(isolate());
