import { CouncilError, EXIT, type ExitCode, messageOf } from '../../common/errors.ts';
import { plain } from '../../common/text.ts';

/** Prints what failed and what to do, and gives the exit code. A breakdown is inconclusive: never a pass, never a fail. */
export function printError(error: unknown): ExitCode {
  const known = error instanceof CouncilError;
  const remedy = known
    ? error.remedy
    : 'This is a fault in council. Run again with COUNCIL_DEBUG=1 and report the trace.';
  process.stderr.write(plain(`council: ${messageOf(error)}\n${remedy}\n`));
  if (process.env.COUNCIL_DEBUG === '1' && error instanceof Error) process.stderr.write(plain(`${error.stack}\n`));
  return known ? error.exitCode : EXIT.inconclusive;
}
