// Runs before every test file.
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { isolate } from './environment.ts';
import { restartNoise } from './secrets.ts';

fc.configureGlobal({ seed: 20270102 });
restartNoise();
afterAll(isolate());
