// The library's manager would start proxies and socat to filter a network. A proof gets none, so its wrappers do alone.

import { existsSync, realpathSync } from 'node:fs';
import { assetPath } from '../../assets.ts';
import { findProgram } from '../../process/find-program.ts';
import { IS_LINUX } from '../../process/system.ts';
import { SYSTEM_SHELL } from '../../process/tree.ts';

export interface Access {
  readable: string[];
  /** Closed even where they lie in a readable folder. */
  hidden: string[];
  writable: string[];
  /** Within the writable folders. */
  readOnly: string[];
}

/** A command line that runs the shell text `command` with this access, and no network beyond its own. */
export async function confine(command: string, { readable, hidden, writable, readOnly }: Access): Promise<string> {
  const helpers = IS_LINUX ? [findHelper(), findBubblewrap()] : [];
  const terms = {
    command,
    binShell: '/bin/sh',
    needsNetworkRestriction: true,
    readConfig: {
      denyOnly: ['/', ...hidden],
      allowWithinDeny: [...readable, ...helpers, ...(IS_LINUX ? [] : ['/dev', ...writable])],
    },
    writeConfig: {
      allowOnly: [...writable, '/dev/null', '/dev/fd', '/dev/stdout', '/dev/stderr'],
      denyWithinAllow: readOnly,
    },
  };
  if (!IS_LINUX) {
    const library = await import('@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js');
    // `allowLocalBinding` stays off: it would open every port of localhost.
    return library.wrapCommandWithSandboxMacOS(terms);
  }
  const library = await import('@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js');
  return library.wrapCommandWithSandboxLinux({
    ...terms,
    bwrapPath: findBubblewrap(),
    seccompConfig: { applyPath: findHelper() },
    // This only leaves /proc to `seal`, which mounts a new one or fails. Under root, the library's would show wrong ids.
    enableWeakerNestedSandbox: true,
    // It would search council's working folder for files to keep from being written, and none there can be.
    ripgrepConfig: { command: findProgram('true', SYSTEM_SHELL.env) ?? 'true' },
  });
}

export function findBubblewrap(): string {
  return realpathSync(findProgram('bwrap') ?? '/usr/bin/bwrap');
}

/** The program that closes Unix sockets. Without it the library would go on, and only warn. */
function findHelper(): string {
  const name = `seccomp/${process.arch}/apply-seccomp`;
  const places = [`dist/${name}`, `node_modules/@anthropic-ai/sandbox-runtime/vendor/${name}`].map(assetPath);
  const helper = places.find((place) => existsSync(place));
  if (!helper) throw new Error(`its helper for ${process.arch} is missing`);
  return helper;
}

export function quote(...words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
}
