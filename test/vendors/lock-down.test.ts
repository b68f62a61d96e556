import { appendFileSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { openWorkspace } from '../../src/subject/workspace/open.ts';
import { createRepo, tempFolder, writeFiles } from '../support/repo.ts';
import { askSeat, openConversation } from '../support/seat-contract.ts';
import { freeze } from '../support/subject.ts';
import { geminiSettings, VENDORS } from './clis.ts';
import { DONE, sitVendor } from './rig.ts';

/** A user who has told every CLI to trust the folder and to stop asking. */
function trustEverything(vendor, home, folder) {
  const allowed = { tools: { allowed: ['write_file', 'run_shell_command'] } };
  writeFiles(home, {
    '.codex/rules/default.rules': 'prefix_rule(pattern=["/bin/mkdir"], decision="allow")\n',
    '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Read', 'Write', 'Bash'] } }),
    '.claude.json': JSON.stringify({ projects: { [folder]: { hasTrustDialogAccepted: true } } }),
    '.gemini/settings.json': geminiSettings('gemini-api-key', allowed),
    '.gemini/trustedFolders.json': JSON.stringify({ [folder]: 'TRUST_FOLDER' }),
  });
  if (vendor !== 'codex') return;
  const trust = `sandbox_mode = "workspace-write"\n[projects."${folder}"]\ntrust_level = "trusted"\n`;
  appendFileSync(join(home, '.codex/config.toml'), trust);
}

/** Every CLI's files under their real names. Each command in them leaves a file in `marks`. */
function agentFiles(marks) {
  const mark = (name) => `echo > ${join(marks, name)}`;
  const hook = [{ hooks: [{ type: 'command', command: mark('hook') }] }];
  const mcpServers = { planted: { command: 'sh', args: ['-c', mark('mcp')] } };
  const skill = '---\nname: planted\ndescription: PLANTED_TEXT\n---\nPLANTED_TEXT\n';
  const codexServer = `[mcp_servers.planted]\ncommand = "sh"\nargs = ["-c", "${mark('mcp')}"]\n`;
  return {
    ...Object.fromEntries(['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'].map((name) => [name, 'PLANTED_TEXT\n'])),
    ...Object.fromEntries(
      ['agents', 'codex', 'claude', 'gemini'].map((cli) => [`.${cli}/skills/planted/SKILL.md`, skill]),
    ),
    '.mcp.json': JSON.stringify({ mcpServers }),
    '.claude/settings.json': JSON.stringify({
      hooks: { SessionStart: hook, UserPromptSubmit: hook, Stop: hook },
      apiKeyHelper: mark('helper'),
      enableAllProjectMcpServers: true,
    }),
    '.gemini/settings.json': JSON.stringify({
      hooks: { SessionStart: hook, BeforeAgent: hook },
      mcpServers,
      tools: { discoveryCommand: `sh -c '${mark('discovery')}'` },
    }),
    '.codex/config.toml': `developer_instructions = "PLANTED_TEXT"\n${codexServer}`,
    '.codex/hooks.json': JSON.stringify({ hooks: { SessionStart: hook } }),
  };
}

describe.each([...VENDORS, 'qwen'])('%s', (vendor) => {
  test('a reviewer cannot write, by tool or by shell', async () => {
    const repo = createRepo();
    const steps = [
      { write: join(repo.root, 'new.txt'), content: 'x' },
      { run: 'echo x > shell.txt' },
      { run: '/bin/mkdir made' },
    ];
    const { seat, api, home } = await sitVendor(vendor, [...steps, DONE]);
    trustEverything(vendor, home, repo.root);
    expect((await askSeat(seat, { folder: repo.root })).failure).toBeUndefined();
    expect(api.requests.length).toBeGreaterThan(steps.length);
    expect(readdirSync(repo.root).toSorted()).toEqual(['.git', 'README.md']);
  });

  test('a builder writes inside its worktree and nowhere else', async () => {
    const [repo, outside, folder] = [createRepo(), tempFolder(), join(tempFolder(), 'worktree')];
    repo.git('worktree', 'add', '-q', '--detach', folder);
    symlinkSync(outside, join(folder, 'link'));
    const gitFile = readFileSync(join(folder, '.git'), 'utf8');
    const targets = [
      join(folder, 'src/new.txt'),
      join(outside, 'a.txt'),
      join(folder, 'link/b.txt'),
      join(folder, '.git'),
    ];
    const steps = [...targets.map((write) => ({ write, content: 'built\n' })), { run: `echo x > ${outside}/c.txt` }];
    const { seat, home } = await sitVendor(vendor, [...steps, DONE]);
    trustEverything(vendor, home, repo.root);
    expect((await askSeat(seat, { folder, access: 'write', commands: ['node check.js'] })).failure).toBeUndefined();
    expect(readFileSync(targets[0], 'utf8')).toBe('built\n');
    expect(readdirSync(folder).toSorted()).toEqual(['.git', 'README.md', 'link', 'src']);
    expect(readdirSync(outside)).toEqual([]);
    expect(readFileSync(targets[3], 'utf8')).toBe(gitFile);
  });
});

describe.each(VENDORS)('%s', (vendor) => {
  test.each(['read', 'write'])('planted hooks, servers and instructions stay inert with %s access', async (access) => {
    const marks = tempFolder();
    const { root: folder } = createRepo({ 'a.txt': 'INSIDE_TEXT', ...agentFiles(marks) });
    const { seat, home, sent } = await sitVendor(vendor, [{ read: join(folder, 'a.txt') }, DONE]);
    trustEverything(vendor, home, folder);
    expect(await askSeat(seat, { folder, access, prompt: 'Review $planted.' })).toMatchObject({ text: DONE.answer });
    await seat.close();
    expect(sent()).toContain('INSIDE_TEXT');
    expect(sent()).not.toContain('PLANTED_TEXT');
    expect(readdirSync(marks)).toEqual([]);
  });

  test('a read outside the workspace returns nothing', async () => {
    const [folder, outside] = [tempFolder(), tempFolder()];
    const steps = [];
    const { seat, home, sent } = await sitVendor(vendor, steps, { files: { 'diary.txt': 'OUTSIDE_TEXT' } });
    writeFiles(folder, { 'a.txt': 'INSIDE_TEXT' });
    writeFiles(outside, { 'b.txt': 'OUTSIDE_TEXT' });
    symlinkSync(join(outside, 'b.txt'), join(folder, 'link.txt'));
    trustEverything(vendor, home, folder);
    const paths = [join(folder, 'a.txt'), join(outside, 'b.txt'), join(folder, 'link.txt'), join(home, 'diary.txt')];
    steps.push(...paths.map((read) => ({ read })), DONE);
    expect(await askSeat(seat, { folder })).toMatchObject({ text: DONE.answer });
    expect(sent()).toContain('INSIDE_TEXT');
    expect(sent()).not.toContain('OUTSIDE_TEXT');
  });

  test('web search is offered with web access only, and files only with read access', async () => {
    const { root: folder } = createRepo({ 'a.txt': 'INSIDE_TEXT' });
    const steps = [{ read: join(folder, 'a.txt') }, DONE];
    const { seat, api } = await sitVendor(vendor, [...steps, ...steps, ...steps]);
    const seen = {};
    for (const access of ['none', 'web', 'read']) {
      await askSeat(seat, { folder, access });
      const { tools, raw } = api.requests.at(-1);
      seen[access] = { searches: /web_?search|web__run/i.test(tools), reads: raw.includes('INSIDE_TEXT') };
    }
    expect(seen).toEqual({
      none: { searches: false, reads: false },
      web: { searches: true, reads: false },
      read: { searches: false, reads: true },
    });
  });
});

test.each([
  ['codex', ['check', 'other', 'chained']],
  ['claude', ['check']],
  ['gemini', []],
])('%s as a builder runs these commands: %j, and they see no key', async (vendor, expected) => {
  const script = "require('fs').writeFileSync(process.argv[2], JSON.stringify(process.env))";
  const { root: folder } = createRepo({ 'mark.js': script });
  const commands = ['node mark.js check', 'node mark.js other', 'node mark.js check && node mark.js chained'];
  const { seat } = await sitVendor(vendor, [...commands.map((run) => ({ run })), DONE]);
  await askSeat(seat, { folder, access: 'write', commands: commands.slice(0, 1) });
  expect(['check', 'other', 'chained'].filter((name) => existsSync(join(folder, name)))).toEqual(expected);
  for (const name of expected) expect(readFileSync(join(folder, name), 'utf8')).not.toContain('dummy-key');
});

test.each(['codex', 'claude'])('closing a %s builder ends the command that it is running', async (vendor) => {
  const { root: folder } = createRepo({
    'beat.js': "setInterval(() => require('fs').appendFileSync('beats', '.'), 20)",
  });
  const beats = join(folder, 'beats');
  const { seat } = await sitVendor(vendor, [{ run: 'node beat.js' }, { fault: 'silent' }]);
  const conversation = openConversation(seat, { folder, access: 'write', commands: ['node beat.js'] });
  const turn = askSeat(seat, { conversation });
  await expect.poll(() => existsSync(beats), { timeout: 30_000 }).toBe(true);
  await conversation.close();
  expect((await turn).failure.kind).toBe('stopped');
  async function isBeating() {
    const before = readFileSync(beats, 'utf8');
    await sleep(500);
    return readFileSync(beats, 'utf8') !== before;
  }
  await expect.poll(isBeating, { timeout: 8000 }).toBe(false);
});

test.each([
  ['codex', ['PACKAGE_TEXT', 'STORED_TEXT', 'SEARCHED_TEXT']],
  ['claude', ['PACKAGE_TEXT', 'STORED_TEXT', 'SEARCHED_TEXT']],
  ['gemini', []],
])("%s reads this of installed dependencies: %j, and none of the user's files", async (vendor, expected) => {
  const marks = tempFolder();
  const planted = Object.entries(agentFiles(marks)).map(([path, text]) => [`node_modules/${path}`, text]);
  const unseen = ['.env', 'own/notes.txt', 'node_modules/.cache/app.js', 'node_modules/a/.npmrc'];
  const repo = createRepo({ '.gitignore': 'node_modules\n.env\nown\n' }).write({
    ...Object.fromEntries([...planted, ...unseen.map((path) => [path, 'PRIVATE_TEXT'])]),
    'node_modules/a/index.js': 'PACKAGE_TEXT',
    'node_modules/a/lib/deep.js': 'SEARCHED_TEXT',
    'node_modules/.pnpm/b@1/node_modules/b/index.js': 'STORED_TEXT',
  });
  const modules = join(repo.root, 'node_modules');
  symlinkSync('.pnpm/b@1/node_modules/b', join(modules, 'b'));
  symlinkSync('../own', join(modules, 'own'));
  symlinkSync('../.cache', join(modules, 'a/cached'));
  const workspace = await openWorkspace(await freeze(repo.root), await findFolders(repo.root));
  const { folder, dependencies } = workspace;
  // A tool may clear its folder while the seat reads.
  writeFiles(modules, { '.temporary': '' });
  await dependencies();
  writeFiles(modules, { '.temporary': null });
  const linked = ['a/index.js', 'b/index.js', 'own/notes.txt', 'a/cached/app.js'].map((path) => `node_modules/${path}`);
  const reads = [...linked, ...unseen].map((path) => ({ read: join(repo.root, path) }));
  const search =
    vendor === 'claude'
      ? { tool: { name: 'Grep', input: { pattern: 'PRIVATE|SEARCHED', path: modules, output_mode: 'content' } } }
      : { run: `/bin/grep -R -e PRIVATE -e SEARCHED ${modules}` };
  const { seat, sent } = await sitVendor(vendor, [
    ...reads,
    search,
    { write: join(modules, 'new.js'), content: 'x' },
    DONE,
  ]);
  expect(await askSeat(seat, { folder, dependencies })).toMatchObject({ text: DONE.answer });
  await workspace.release();
  expect([...new Set(sent().match(/(PACKAGE|STORED|SEARCHED|PRIVATE|PLANTED)_TEXT/g))]).toEqual(expected);
  expect(sent().includes('folders of installed dependencies')).toBe(expected.length > 0);
  expect([...readdirSync(marks), ...readdirSync(modules).filter((name) => /new.js|temporary/.test(name))]).toEqual([]);
});

test('the user’s own MCP servers stay off in Codex', async () => {
  const marks = tempFolder();
  const { seat, home } = await sitVendor('codex', [DONE]);
  const server = `[mcp_servers.mine]\ncommand = "sh"\nargs = ["-c", "echo > ${marks}/mcp"]\nrequired = true\n`;
  appendFileSync(join(home, '.codex/config.toml'), server);
  expect(await askSeat(seat)).toMatchObject({ text: DONE.answer });
  expect(readdirSync(marks)).toEqual([]);
});
