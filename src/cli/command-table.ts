import type { Command } from 'commander';
import type { WorkflowEntry } from '../workflows/registry.ts';
import { WORKFLOWS } from '../workflows/registry.ts';

interface CommandEntry {
  name: string;
  summary: string;
  /** Only the command that runs is loaded. Its `define` adds arguments, options, examples and the action. */
  load: () => Promise<{ define: (command: Command) => void }>;
}

export interface CommandGroup {
  heading: string;
  commands: CommandEntry[];
}

/** The workflows whose command has steps or flags beyond those of a gate. */
const OWN_COMMANDS: Record<string, CommandEntry['load']> = {
  fix: () => import('./commands/fix.ts'),
  rail: () => import('./commands/rail.ts'),
  phase: () => import('./commands/phase.ts'),
  pair: () => import('./commands/pair.ts'),
};

export const COMMAND_GROUPS: CommandGroup[] = [
  {
    heading: 'Getting started:',
    commands: [
      {
        name: 'demo',
        summary: 'watch scripted seats review a sample repository',
        load: () => import('./commands/demo.ts'),
      },
      {
        name: 'doctor',
        summary: 'check the seats, their logins and the setup',
        load: () => import('./commands/doctor.ts'),
      },
      { name: 'init', summary: 'write a short council.config.yaml', load: () => import('./commands/init.ts') },
      { name: 'presets', summary: 'list, show and copy presets', load: () => import('./commands/presets.ts') },
      {
        name: 'trust',
        summary: "allow the commands and seats that the project's configuration names",
        load: () => import('./commands/trust.ts'),
      },
    ],
  },
  {
    heading: 'The record:',
    commands: [
      {
        name: 'resume',
        summary: 'carry on a run that was interrupted or lost a seat',
        load: () => import('./commands/resume.ts'),
      },
      { name: 'ask', summary: 'put a follow-up question to a finished run', load: () => import('./commands/ask.ts') },
      { name: 'prove', summary: 'have findings proved by running a script', load: () => import('./commands/prove.ts') },
      { name: 'runs', summary: 'list the stored runs, or prune old ones', load: () => import('./commands/runs.ts') },
      {
        name: 'open',
        summary: "triage a stored run, or a CI job's result, in the room",
        load: () => import('./commands/open.ts'),
      },
      { name: 'show', summary: 'print a stored run in any format', load: () => import('./commands/show.ts') },
      { name: 'waive', summary: 'dismiss findings, with a reason', load: () => import('./commands/waive.ts') },
      {
        name: 'override',
        summary: "set a run's outcome yourself, with a reason",
        load: () => import('./commands/override.ts'),
      },
      { name: 'audit', summary: 'verify, search and label the audit chain', load: () => import('./commands/audit.ts') },
    ],
  },
  {
    heading: 'Workflows:',
    commands: WORKFLOWS.flatMap(({ name, summary, load }) =>
      summary ? { name, summary, load: OWN_COMMANDS[name] ?? (() => gateCommand(load)) } : [],
    ),
  },
  {
    heading: 'Integrations:',
    commands: [
      {
        name: 'hook',
        summary: 'run the rail before each commit, or when an agent stops',
        load: () => import('./commands/hook.ts'),
      },
      { name: 'mcp', summary: 'serve council to a coding agent over MCP', load: () => import('./commands/mcp.ts') },
      { name: 'post', summary: 'put a run on its pull or merge request', load: () => import('./commands/post.ts') },
    ],
  },
];

async function gateCommand(load: WorkflowEntry['load']): ReturnType<CommandEntry['load']> {
  const [{ workflow }, { defineGate }] = await Promise.all([load(), import('./gate-command.ts')]);
  return { define: (command) => defineGate(command, workflow) };
}
