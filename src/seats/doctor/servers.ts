import type { SeatSettings } from '../../config/config.ts';
import type { SeatDescription } from '../catalogue.ts';
import { hostOf } from '../http/send.ts';
import { type ListedModel, listModels, nameAModel } from '../openai/models.ts';
import { listsOwnModels, providerOf } from '../openai/request.ts';
import { openaiServer } from '../openai/seat.ts';
import type { Probe } from './health.ts';
import { lookForSeat } from './presence.ts';

const LIMIT_MS = 10_000;

/** An `openai` or `ollama` seat, with the model of each of its roles. A `live` call will tell more of the seat's own. */
export async function probeServer(
  name: string,
  described: SeatDescription,
  roleModels: readonly (string | undefined)[],
  live: boolean,
): Promise<Probe> {
  const probeWith = async (model: string | undefined): Promise<Probe> => {
    const settings = { ...described.settings, model };
    const found = await lookForSeat({ ...described, settings });
    const isSettled =
      found.status !== 'ok' || described.type === 'ollama' || (live && model === described.settings.model);
    return isSettled ? found : checkApi(name, settings);
  };
  const first = await probeWith(described.settings.model);
  const others = [...new Set(roleModels)].filter(
    (model) => first.status === 'ok' && model !== described.settings.model,
  );
  return (await Promise.all(others.map(probeWith))).find(({ status }) => status !== 'ok') ?? first;
}

/** Whether the server answers, takes the key and lists the model. It costs nothing. */
async function checkApi(name: string, settings: SeatSettings): Promise<Probe> {
  const server = openaiServer(settings);
  const host = hostOf(server.url);
  const { models, error } = await listModels(server, AbortSignal.timeout(LIMIT_MS));
  if (error?.kind === 'not_installed') return { status: 'absent', detail: error.detail, fix: error.remedy };
  if (error?.kind === 'logged_out') {
    return { status: 'problem', logged_in: false, detail: `${host} refuses the key`, fix: error.remedy };
  }
  if (error) return { status: 'problem', detail: error.detail, fix: "Check the network and the seat's `base_url`." };

  const ready = (detail: string): Probe => ({ status: 'ok', detail: `calls ${host}${detail}`, payer: server.payer });
  const [best] = models;
  // Azure is asked for a deployment's name, which its list does not have.
  if (!best || /\.azure\.(com|us|cn)$/.test(host)) return ready('; only --live can check its model');
  const model = settings.model ?? (listsOwnModels(providerOf(name, host)) ? best.id : null);
  if (model === null) return ready(', which chooses the model');
  // With one model loaded, llama.cpp takes any name for it.
  if (models.length === 1 && best.owned_by === 'llamacpp') return ready(` with ${best.id}`);
  if (models.some((listed) => isListedAs(model, listed))) return ready(` with ${model}`);
  const fix = `${nameAModel(name, models)} If it is an alias, \`council doctor --live\` tries it.`;
  return { status: 'problem', detail: `${host} does not list ${model}`, fix };
}

/** Google lists "models/NAME", Ollama "NAME:latest" and Anthropic "NAME-DATE". OpenRouter takes "NAME:VARIANT". */
function isListedAs(model: string, { id }: ListedModel): boolean {
  const bare = id.replace(/^models\/|:latest$|-\d{8}$/g, '');
  return [model, model.replace(/:(nitro|floor|online|exacto)$/, '')].some((name) => name === id || name === bare);
}
