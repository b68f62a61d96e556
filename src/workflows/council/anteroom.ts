import { CouncilError, messageOf } from '../../common/errors.ts';
import type { Route } from '../../config/presets/preset.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Desk } from '../../engine/desk.ts';
import type { Participant } from '../../engine/events.ts';
import { Spares } from '../../engine/turns/spares.ts';
import { howToAddASeat } from '../../seats/catalogue.ts';
import type { Docket } from './docket.ts';
import type { Outlook } from './host.ts';
import { type Matter, planCouncil } from './plan.ts';
import { councilProcedure } from './procedure.ts';
import { seatCouncil } from './roster.ts';

/** Gets a likely council ready before it is called. Nothing here costs quota. */
export class Anteroom {
  readonly spares: Spares;
  readonly #context: RunContext;
  readonly #docket: Docket;
  readonly #desk: Desk;

  constructor(context: RunContext, docket: Docket, desk: Desk) {
    this.spares = new Spares(context.seatRegistry);
    this.#context = context;
    this.#docket = docket;
    this.#desk = desk;
  }

  /** The workspace is left alone unless `isDeskFree`, since a sitting council may be reading it. */
  async prepare(request: string, preset: string | null, isDeskFree: boolean): Promise<Outlook> {
    const route = this.#docket.route(request, preset);
    const [subject, seats] = await Promise.all([
      this.#preview(request, preset, isDeskFree),
      this.#describeSeats(route),
    ]);
    return { route, subject, seats };
  }

  /** Starts the members' programs, and gives everyone who would sit. */
  async warmMembers(route: Route): Promise<Participant[]> {
    const { project, seatRegistry } = this.#context;
    const { participants } = await seatCouncil(project.config, this.#docket.presetOf(route), seatRegistry, false);
    for (const { seat, role } of participants) if (role === 'member') seatRegistry.seat(seat).warm();
    return participants;
  }

  async #preview(request: string, preset: string | null, isDeskFree: boolean): Promise<Outlook['subject']> {
    try {
      const matter = await this.#docket.matterOf(request, preset, 'preview');
      // A failure here is reported by the run that meets it.
      if (isDeskFree && matter.subject.files.length > 0) this.#rehearse(matter).catch(() => {});
      return matter.subject;
    } catch (error) {
      return { problem: messageOf(error) };
    }
  }

  /** All that a council does before its first question: the workspace, the plan and everyone's conversations. */
  async #rehearse(matter: Matter): Promise<void> {
    const [{ readingTerms }, workspace, { participants }] = await Promise.all([
      import('../../engine/sitting.ts'),
      this.#desk.workspaceOf(matter.subject),
      planCouncil(matter, { fresh: true }, this.#context),
    ]);
    const procedure = councilProcedure(matter.preset);
    for (const one of participants) {
      this.spares.prime(one, readingTerms(procedure.formOf(one), this.#context.seatRegistry.seat(one.seat), workspace));
    }
  }

  async #describeSeats(route: Route): Promise<Outlook['seats']> {
    try {
      const participants = await this.warmMembers(route);
      if (participants.length === 0) return [{ label: 'No seat', role: '', ready: false, note: howToAddASeat() }];
      return participants.map(({ label, role, persona, model }) => ({
        label,
        role: role === 'chairman' ? 'chairman' : persona.title,
        ready: true,
        note: model ?? '',
      }));
    } catch (error) {
      const remedy = error instanceof CouncilError ? ` ${error.remedy}` : '';
      return [{ label: 'Seats', role: '', ready: false, note: messageOf(error) + remedy }];
    }
  }
}
