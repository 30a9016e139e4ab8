import { actorLabel, isoTime, IssueLinkDto, wholeList } from '@countersign/contracts';
import type { Page } from '@countersign/contracts';
import { Clock } from '@countersign/event-store';
import { Controller, Delete, Get, Param, Post } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Input, Operation, Who } from '../http/operation.js';
import { ReviewQueries } from '../reviews/queries/review-queries.js';
import { Issuers } from './issuers.js';
import { linkStatus } from './link-rules.js';
import { Links } from './links.js';
import type { LinkedReview } from './links.js';

@Controller('api/v1/reviews/:id')
export class LinksController {
  constructor(
    private readonly clock: Clock,
    private readonly links: Links,
    private readonly issuers: Issuers,
    private readonly queries: ReviewQueries,
  ) {}

  @Post('token')
  @Operation('reviews:share', 'Issue a link for an outside signer, shown once', 201)
  async issue(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(IssueLinkDto) input: IssueLinkDto,
  ): Promise<object> {
    const { token, url, emailed, ...linked } = await this.links.share(caller, id, input);
    return { ...(await this.present(linked)), token, url: `/r/${token}`, link: url, emailed };
  }

  @Get('tokens')
  @Operation('reviews:read', 'List a review’s links, newest first')
  async list(@Who() { projectId }: Caller, @Param('id') id: string): Promise<Page<object>> {
    const review = await this.queries.get(projectId, id);
    const links = await this.links.list(review);
    return wholeList(await Promise.all(links.map((link) => this.present({ link, review }))));
  }

  @Delete('tokens/:link_id')
  @Operation('reviews:share', 'Revoke a link')
  async revoke(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Param('link_id') linkId: string,
  ): Promise<object> {
    return this.present(await this.links.revoke(caller, id, linkId));
  }

  private async present({ link, review }: LinkedReview): Promise<object> {
    const { label, email } = await this.links.recipient(link);
    const status = linkStatus(link, review, this.clock.now());
    return {
      object: 'review_token',
      id: link.id,
      review_id: review.id,
      status: status !== 'active' || (await this.issuers.standsBehind({ link, review })) ? status : 'revoked',
      recipient_label: label ?? null,
      recipient_email: email ?? null,
      require_code: link.requireCode,
      issued_by: actorLabel(link.issuedBy),
      created_at: isoTime(link.createdAt),
      expires_at: isoTime(link.expiresAt),
    };
  }
}
