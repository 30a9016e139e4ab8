import {
  accepted,
  DeclineDto,
  isoTime,
  QuestionsDto,
  SignerDecisionDto,
  VerifyCodeDto,
} from '@countersign/contracts';
import { Settings } from '@countersign/runtime';
import { Controller, Get, Header, Param, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { cookieOf, setCookie, unlessOwnPage } from '../access/cookies.js';
import { Input, Operation } from '../http/operation.js';
import { ReviewPresenter } from '../reviews/queries/review-presenter.js';
import { TemplateCatalog } from '../templates/template-catalog.js';
import { PASS_MS } from './code-rules.js';
import { signerActions, Signing } from './signing.js';
import type { Holder, Visit } from './signing.js';

const PASS_COOKIE = 'countersign_signer';

// Lists of what is shown, so that a field added to reviews stays private until someone decides otherwise.
const SHOWN = [
  'title',
  'summary',
  'payload',
  'template_fields',
  'policy_snapshot',
  'current_version',
  'expires_at',
];
const SHOWN_DETAILS = ['details_markdown', 'attachments', 'risk'];
const SHOWN_OF_ACTION = [
  'id',
  'label',
  'kind',
  'decision_value',
  'requires_feedback',
  'confirmation',
  'style',
];

function pick(source: object, names: string[]): object {
  return Object.fromEntries(Object.entries(source).filter(([name]) => names.includes(name)));
}

function holderOf(token: string, request: FastifyRequest): Holder {
  const pass = cookieOf(request, PASS_COOKIE);
  if (pass) accepted(unlessOwnPage(request));
  return { token, pass };
}

/** The token is the credential. GET changes nothing, since mail scanners open every link. */
@Controller('api/v1/links/:token')
export class SignerController {
  constructor(
    private readonly settings: Settings,
    private readonly signing: Signing,
    private readonly presenter: ReviewPresenter,
    private readonly catalog: TemplateCatalog,
  ) {}

  @Get()
  @Header('cache-control', 'no-store')
  @Operation('public', 'Read what a link asks an outside signer to decide')
  async read(@Param('token') token: string, @Req() request: FastifyRequest): Promise<object> {
    return this.present(await this.signing.visit(holderOf(token, request)));
  }

  @Post('code')
  @Operation('public', 'Email the signer a one-time code')
  async sendCode(@Param('token') token: string): Promise<object> {
    return this.present(await this.signing.sendCode({ token }));
  }

  @Post('verify')
  @Operation('public', 'Enter the one-time code')
  async verify(
    @Param('token') token: string,
    @Input(VerifyCodeDto) { code }: VerifyCodeDto,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    const pass = await this.signing.verify({ token }, code);
    const path = `/api/v1/links/${token}`;
    setCookie(reply, this.settings, { name: PASS_COOKIE, value: pass, seconds: PASS_MS / 1000, path });
    return this.present(await this.signing.visit({ token, pass }));
  }

  @Post('decide')
  @Operation('public', 'Approve or reject as an outside signer')
  async decide(
    @Param('token') token: string,
    @Input(SignerDecisionDto) input: SignerDecisionDto,
    @Req() request: FastifyRequest,
  ): Promise<object> {
    return {
      object: 'link',
      status: 'used',
      decision: await this.signing.decide(holderOf(token, request), input),
    };
  }

  @Post('decline')
  @Operation('public', 'Decline to decide')
  async decline(
    @Param('token') token: string,
    @Input(DeclineDto) { reason }: DeclineDto,
    @Req() request: FastifyRequest,
  ): Promise<object> {
    return {
      object: 'link',
      status: await this.signing.handBack(holderOf(token, request), 'declined', reason),
    };
  }

  @Post('questions')
  @Operation('public', 'Hand the review back with questions')
  async ask(
    @Param('token') token: string,
    @Input(QuestionsDto) { text }: QuestionsDto,
    @Req() request: FastifyRequest,
  ): Promise<object> {
    return {
      object: 'link',
      status: await this.signing.handBack(holderOf(token, request), 'questions', text),
    };
  }

  private async present(visit: Visit): Promise<object> {
    const { link, review, recipient, admitted } = visit;
    return {
      object: 'link',
      status: admitted ? 'open' : 'code_required',
      expires_at: isoTime(link.expiresAt),
      email_hint: link.requireCode ? recipient.email?.replace(/^(.).*@/u, '$1…@') : null,
      can_ask_questions: review.header.seat?.signer === undefined,
      review: admitted ? await this.presentReview(visit) : null,
    };
  }

  private async presentReview({ review, signer }: Visit): Promise<object> {
    const { projectId, header } = review;
    const resource = await this.presenter.read(review, { actor: signer });
    const template = header.template && (await this.catalog.byId(projectId, header.template.id));
    return {
      ...pick(resource, SHOWN),
      in_quorum: header.seat?.quorum ?? false,
      details: pick(resource.details ?? {}, SHOWN_DETAILS),
      template: template ? pick(template.definition, ['name', 'instructions']) : null,
      available_actions: signerActions(review).map((action) => pick(action, SHOWN_OF_ACTION)),
    };
  }
}
