import { actorLabel, isoTime, personAggregate } from '@countersign/contracts';
import type { EventOf, LinkEvent, PersonEvent, Recorded, SignerLetter } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import type { Notice } from './notice.js';
import { Notifier } from './notifier.js';

type Welcomed = EventOf<PersonEvent, 'person.link_issued'>;
type ForSigner = EventOf<LinkEvent, 'link.issued' | 'link.code_sent'>;

/** Emails that carry a secret to the one address that may have it. They never go to Slack or a webhook. */
@Controller()
export class Letters {
  constructor(
    private readonly store: EventStore,
    private readonly notifier: Notifier,
  ) {}

  @ReactsTo<Welcomed>('person.link_issued', {
    when: ({ event }) => event.mail !== undefined,
    independent: true,
  })
  async welcome({ event, projectId, streamId }: Recorded<Welcomed>, unit: Unit): Promise<void> {
    const [project, person, url] = await Promise.all([
      this.notifier.project(projectId),
      this.store.views.state(personAggregate, projectId, streamId),
      event.mail && this.store.vault.open(event.mail),
    ]);
    if (!url || !person?.links.some(({ id }) => id === event.link.id)) return;
    const { name } = project.settings;
    const invited = person.status === 'invited';
    const notice = {
      subject: invited ? `Join ${name} on Countersign` : `Set a new password for ${name} on Countersign`,
      paragraphs: [
        invited
          ? `You have been invited to ${name}, with the role ${person.role}. If you already use this Countersign for another project, enter the same password to see both.`
          : `An administrator of ${name} has sent you a link to set a new password.`,
        `The link works once, until ${isoTime(event.link.expiresAt)}.`,
      ],
      link: { label: 'Set your password', url },
    };
    await this.notifier.mail(
      unit,
      project,
      { eventType: event.type, owner: person.id },
      notice,
      person.email,
    );
  }

  @ReactsTo<ForSigner>(['link.issued', 'link.code_sent'], {
    when: ({ event }) => event.letter !== undefined,
    independent: true,
  })
  async toSigner(recorded: Recorded<ForSigner>, unit: Unit): Promise<void> {
    const { event, projectId } = recorded;
    const project = await this.notifier.project(projectId);
    const letter = await this.store.vault.openJson<SignerLetter>(event.letter);
    if (!letter) return;
    const notice = signerNotice(recorded, project.settings.name, letter.secret);
    await this.notifier.mail(unit, project, { eventType: event.type, ...event.subject }, notice, letter.to);
  }
}

function signerNotice({ event, actor }: Recorded<ForSigner>, project: string, secret: string): Notice {
  const until = isoTime(event.expiresAt);
  if (event.type === 'link.code_sent') {
    return {
      subject: `Your code for ${project}`,
      paragraphs: [
        `Your code is ${secret}.`,
        `It works once, until ${until}. If you did not ask for it, tell nobody the code.`,
      ],
    };
  }
  return {
    subject: `${project} asks for your decision`,
    paragraphs: [
      `${actor.type === 'person' ? `${actorLabel(actor)} at ` : ''}${project} asks you to approve or reject a request.`,
      `You need no account. The link works until ${until}; please do not forward it.`,
    ],
    link: { label: 'Open the request', url: secret },
  };
}
