// Measures the built command in a real pseudo-terminal. CPU time and memory come from /proc, so this runs on Linux.
import { readFileSync } from 'node:fs';
import { BUILT_COMMAND } from './cli.ts';
import { realTerminal } from './terminal.mjs';

const SIZE = { columns: 160, rows: 48 };

export function start(args, cwd) {
  return realTerminal([process.execPath, BUILT_COMMAND, ...args], { cwd, ...SIZE });
}

export function quit(terminal) {
  return terminal.press('ctrl+c').exited;
}

/** The time at which the program next writes something that matches. */
export function output(terminal, pattern) {
  return new Promise((done) => {
    let text = '';
    const listener = terminal.child.onData((more) => {
      text += more;
      if (!pattern.test(text)) return;
      listener.dispose();
      done(performance.now());
    });
  });
}

export async function keyToPaint(terminal, key, pattern) {
  const began = performance.now();
  return (await output(terminal.press(key), pattern)) - began;
}

/** Milliseconds of CPU for each second that `work` takes. */
export async function cpuRate({ child }, work) {
  const used = () => {
    const fields = readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(') ')[1].split(' ');
    return (Number(fields[11]) + Number(fields[12])) * 10;
  };
  const [before, began] = [used(), performance.now()];
  await work();
  return ((used() - before) * 1000) / (performance.now() - began);
}

export function percentile(values, rank) {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length * rank) / 100)];
}

export function row(what, value, unit, most, baseline) {
  return {
    what,
    value: `${value.toFixed(0)} ${unit}`,
    baseline,
    target: `at most ${most} ${unit}`,
    met: value <= most,
  };
}

/** In megabytes. */
export function peakMemory({ child }) {
  return /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1] / 1024;
}
