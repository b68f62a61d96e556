import { onTestFinished, vi } from 'vitest';
import { geminiSeat } from '../../src/seats/acp/gemini.ts';
import { acpSeat } from '../../src/seats/acp/seat.ts';
import { claudeSeat } from '../../src/seats/claude/seat.ts';
import { codexSeat } from '../../src/seats/codex/seat.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';
import { seatContract } from '../support/seat-contract.ts';
import { mockVendors } from './clis.ts';

export const DONE = { answer: '{"summary":"Nothing to report."}' };

const SEATS = {
  codex: codexSeat,
  claude: claudeSeat,
  gemini: geminiSeat,
  qwen: (name, settings) => acpSeat(name, { command: ['qwen', '--acp'], ...settings }),
};

/** A seat on the real CLI, whose model plays `script`, for the length of one test. `env`, or a function from the mock's address to that, and `files` change its home. */
export async function sitVendor(vendor, script, { settings = {}, env = {}, files = {} } = {}) {
  const mocks = await mockVendors({ [vendor]: script });
  const api = mocks.apis[vendor];
  writeFiles(mocks.home, files);
  for (const [name, value] of Object.entries({ ...mocks.env, ...(typeof env === 'function' ? env(api.url) : env) }))
    vi.stubEnv(name, value);
  const seat = SEATS[vendor](vendor, settings);
  onTestFinished(async () => {
    await seat.close();
    mocks.close();
    vi.unstubAllEnvs();
  });
  return { seat, api, home: mocks.home, sent: () => api.requests.map(({ raw }) => raw).join('\n') };
}

/** The command that starts `vendor` with `files` as all of its /etc, where a company keeps its settings. */
export function managed(vendor, files) {
  const etc = tempFolder();
  writeFiles(etc, files);
  return ['bwrap', '--dev-bind', '/', '/', '--bind', etc, '/etc', vendor];
}

export function vendorContract(vendor, options) {
  const start = async (steps) => {
    const settings = steps[0].fault === 'not_installed' ? { command: [`${vendor}-is-absent`] } : {};
    const { seat, api } = await sitVendor(vendor, steps, { settings });
    return { seat, requests: () => api.requests.map(({ raw }) => raw) };
  };
  seatContract(vendor, start, options);
}
