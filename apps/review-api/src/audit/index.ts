import { Module } from '@nestjs/common';
import type { GatewayFeature } from '../feature.js';
import { ProjectsModule } from '../projects/projects.module.js';
import { ReviewsModule } from '../reviews/reviews.module.js';
import { Erasure } from './erasure/erasure.js';
import { ErasureController } from './erasure/erasure.controller.js';
import { Retention } from './erasure/retention.js';
import { ExportController } from './export/export.controller.js';
import { exportAggregate } from './export/export-record.js';
import { Exporter } from './export/exporter.js';
import { auditMigration } from './migration.js';
import { AuditSearch } from './search/audit-search.js';
import { SearchController } from './search/search.controller.js';
import { Notary } from './tree/notary.js';
import { ProofsController } from './tree/proofs.controller.js';
import { Prover } from './tree/prover.js';
import { Receipts } from './tree/receipts.js';
import { Sealing } from './tree/sealing.js';
import { Trees } from './tree/trees.js';

@Module({
  imports: [ProjectsModule, ReviewsModule],
  controllers: [ErasureController, ExportController, ProofsController, SearchController],
  providers: [AuditSearch, Erasure, Exporter, Notary, Prover, Receipts, Retention, Sealing, Trees],
})
class AuditModule {}

/** Searching, proving, exporting and erasing. */
export const audit: GatewayFeature = {
  modules: [AuditModule],
  migrations: [auditMigration],
  aggregates: [exportAggregate],
};
