// The scenes that `npm test` replays still hold with the real CLIs. `npm run record:vendors` also writes them down.
import { test } from 'vitest';
import { SCENES, transcriptCommand } from '../seats/recorded/scenes.ts';
import { createRepo } from '../support/repo.ts';
import { geminiSettings } from './clis.ts';
import { DONE, sitVendor } from './rig.ts';

const googleLogin = (login) => ({
  files: { '.gemini/settings.json': geminiSettings(login) },
  env: (url) => ({ CODE_ASSIST_ENDPOINT: url, GOOGLE_GENAI_USE_GCA: 'true', GOOGLE_CLOUD_ACCESS_TOKEN: 'dummy' }),
});

test.each(Object.entries(SCENES).filter(([, { isFrozen }]) => !isFrozen))(
  '%s',
  async (name, { steps, login, play }) => {
    const [vendor] = name.split('-');
    const { root: folder } = createRepo();
    const settings = process.env.VITEST_RECORD ? { command: transcriptCommand(name, folder, vendor) } : {};
    const { seat } = await sitVendor(vendor, steps ?? [DONE], { settings, ...(login && googleLogin(login)) });
    await play(seat, folder);
  },
);
