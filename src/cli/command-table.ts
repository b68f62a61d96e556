import type { Command } from 'commander';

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
      { name: 'runs', summary: 'list the stored runs, or prune old ones', load: () => import('./commands/runs.ts') },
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
    commands: [
      {
        name: 'fix',
        summary: "have a builder fix a run's findings, and review the patch",
        load: () => import('./commands/fix.ts'),
      },
      {
        name: 'rail',
        summary: 'a quick gate for each change: a veto, and a peer that must prove',
        load: () => import('./commands/rail.ts'),
      },
      {
        name: 'verify',
        summary: 'an adversarial check by a reviewer that did not write it',
        load: () => import('./commands/verify.ts'),
      },
      {
        name: 'phase',
        summary: 'build a written plan one reviewed phase at a time',
        load: () => import('./commands/phase.ts'),
      },
      {
        name: 'pair',
        summary: 'an implementer and a reviewer of another vendor, side by side',
        load: () => import('./commands/pair.ts'),
      },
    ],
  },
  {
    heading: 'Integrations:',
    commands: [
      {
        name: 'hook',
        summary: 'run the pair rail before each commit, or when an agent stops',
        load: () => import('./commands/hook.ts'),
      },
      { name: 'mcp', summary: 'serve council to a coding agent over MCP', load: () => import('./commands/mcp.ts') },
      { name: 'post', summary: 'put a run on its GitHub pull request', load: () => import('./commands/post.ts') },
    ],
  },
];
