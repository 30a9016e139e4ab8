import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { ReviewsModule } from '../reviews/reviews.module.js';
import { TemplatesModule } from '../templates/templates.module.js';
import { Issuers } from './issuers.js';
import { LinkReactions } from './link-reactions.js';
import { LinksController } from './links.controller.js';
import { Links } from './links.js';
import { SignerController } from './signer.controller.js';
import { Signing } from './signing.js';

@Module({
  imports: [AccessModule, ReviewsModule, TemplatesModule],
  controllers: [LinksController, LinkReactions, SignerController],
  providers: [Issuers, Links, Signing],
})
export class LinksModule {}
