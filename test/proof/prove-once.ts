// Proves $COMMAND on the working folder's uncommitted change, in a process of its own.
import { Lifetime } from '../../src/process/lifetime.ts';
import { Prover } from '../../src/proof/prover.ts';
import { freezeRepo } from '../support/frozen.ts';

const { subject, folders, project } = await freezeRepo({ root: process.cwd() });
const prover = new Prover({ subject, folders, config: project.config, setup: null }, new Lifetime());
const proof = await prover.prove({ files: [], command: process.env.COMMAND }, { signal: new AbortController().signal });
console.log(JSON.stringify(proof));
