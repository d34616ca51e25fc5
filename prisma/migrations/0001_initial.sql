CREATE TABLE "Setting" (
  "name" TEXT NOT NULL PRIMARY KEY,
  "value" TEXT NOT NULL
);

CREATE TABLE "Account" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "name" TEXT NOT NULL,
  "planId" TEXT NOT NULL,
  "subscriptionStatus" TEXT NOT NULL,
  "grantedQuota" INTEGER,
  "aliasSalt" TEXT NOT NULL,
  "revision" BIGINT NOT NULL,
  "runsEver" INTEGER NOT NULL DEFAULT 0,
  "month" TEXT NOT NULL DEFAULT '',
  "runsInMonth" INTEGER NOT NULL DEFAULT 0,
  "createdAt" BIGINT NOT NULL
);
CREATE INDEX "Account_createdAt_idx" ON "Account" ("createdAt");

CREATE TABLE "Agent" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "accountId" TEXT NOT NULL REFERENCES "Account" ("id"),
  "name" TEXT NOT NULL,
  "contactEmail" TEXT,
  "agentVersion" TEXT NOT NULL,
  "contractVersion" TEXT NOT NULL,
  "status" TEXT NOT NULL,
  "blockOn" TEXT NOT NULL,
  "runCount" INTEGER NOT NULL DEFAULT 0,
  "createdAt" BIGINT NOT NULL,
  "deletedAt" BIGINT NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX "Agent_accountId_name_deletedAt_key" ON "Agent" ("accountId", "name", "deletedAt");
CREATE INDEX "Agent_accountId_createdAt_idx" ON "Agent" ("accountId", "createdAt");

CREATE TABLE "ApiKey" (
  "hash" TEXT NOT NULL PRIMARY KEY,
  "accountId" TEXT NOT NULL REFERENCES "Account" ("id"),
  "agentId" TEXT
) /* sqlite: WITHOUT ROWID */;
CREATE INDEX "ApiKey_accountId_agentId_idx" ON "ApiKey" ("accountId", "agentId");

CREATE TABLE "AuditEvent" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "accountId" TEXT NOT NULL,
  "agentId" TEXT,
  "action" TEXT NOT NULL,
  "actorRole" TEXT NOT NULL,
  "actorId" TEXT,
  "changes" TEXT NOT NULL,
  "createdAt" BIGINT NOT NULL
);
CREATE INDEX "AuditEvent_accountId_createdAt_idx" ON "AuditEvent" ("accountId", "createdAt");

CREATE TABLE "Run" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "accountId" TEXT NOT NULL,
  "agentId" TEXT NOT NULL,
  "agentVersion" TEXT NOT NULL,
  "episodeId" TEXT NOT NULL,
  "episodeRef" TEXT NOT NULL,
  "tier" TEXT NOT NULL,
  "rewardVersion" TEXT NOT NULL,
  "specHash" TEXT NOT NULL,
  "blockOn" TEXT NOT NULL,
  "sweepId" TEXT,
  "outcome" TEXT NOT NULL,
  "witnessed" BOOLEAN NOT NULL,
  "createdAt" BIGINT NOT NULL,
  "detail" TEXT NOT NULL
);
CREATE INDEX "Run_accountId_createdAt_idx" ON "Run" ("accountId", "createdAt");
CREATE INDEX "Run_agentId_createdAt_idx" ON "Run" ("agentId", "createdAt");
-- Joined keys, so that a filtered page matches exactly one index and no planner can pick a slower one.
CREATE INDEX "Run_outcome_createdAt_idx" ON "Run" (("agentId" || "outcome"), "createdAt");
CREATE INDEX "Run_episode_createdAt_idx" ON "Run" (("agentId" || "outcome" || "episodeId"), "createdAt");
CREATE INDEX "Run_version_createdAt_idx" ON "Run" (("agentId" || "outcome" || "agentVersion"), "createdAt");

CREATE TABLE "RunTrace" (
  "runId" TEXT NOT NULL PRIMARY KEY,
  "observation" TEXT NOT NULL
);

CREATE TABLE "RunTally" (
  "scope" TEXT NOT NULL,
  "grain" TEXT NOT NULL,
  "day" INTEGER NOT NULL,
  "agentVersion" TEXT NOT NULL,
  "episodeId" TEXT NOT NULL,
  "episodeRef" TEXT NOT NULL,
  "outcome" TEXT NOT NULL,
  "runs" INTEGER NOT NULL,
  PRIMARY KEY ("scope", "grain", "day", "agentVersion", "episodeId", "episodeRef", "outcome")
) /* sqlite: WITHOUT ROWID */;

CREATE TABLE "TallyMark" (
  "scope" TEXT NOT NULL,
  "accountId" TEXT NOT NULL,
  "through" BIGINT NOT NULL,
  "runs" INTEGER NOT NULL,
  PRIMARY KEY ("scope", "accountId")
) /* sqlite: WITHOUT ROWID */;

CREATE TABLE "LiveRun" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "accountId" TEXT NOT NULL,
  "agentId" TEXT NOT NULL,
  "agentVersion" TEXT NOT NULL,
  "episodeId" TEXT NOT NULL,
  "episodeRef" TEXT NOT NULL,
  "tier" TEXT NOT NULL,
  "rewardVersion" TEXT NOT NULL,
  "specHash" TEXT NOT NULL,
  "blockOn" TEXT NOT NULL,
  "sweepId" TEXT,
  "visibility" TEXT NOT NULL,
  "callCount" INTEGER NOT NULL,
  "callBytes" INTEGER NOT NULL,
  "expiresAt" BIGINT NOT NULL
);
CREATE INDEX "LiveRun_expiresAt_idx" ON "LiveRun" ("expiresAt");

CREATE TABLE "LiveCall" (
  "runId" TEXT NOT NULL,
  "position" INTEGER NOT NULL,
  "call" TEXT NOT NULL,
  PRIMARY KEY ("runId", "position")
);

CREATE TABLE "IdempotencyRecord" (
  "keyHash" TEXT NOT NULL PRIMARY KEY,
  "requestHash" TEXT NOT NULL,
  "runId" TEXT NOT NULL,
  "runsRemaining" INTEGER,
  "extra" TEXT,
  "expiresAt" BIGINT NOT NULL
);
CREATE INDEX "IdempotencyRecord_expiresAt_idx" ON "IdempotencyRecord" ("expiresAt");

CREATE TABLE "Sweep" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "accountId" TEXT NOT NULL,
  "agentId" TEXT NOT NULL,
  "label" TEXT NOT NULL,
  "agentVersion" TEXT NOT NULL,
  "samples" INTEGER NOT NULL,
  "blockOn" TEXT NOT NULL,
  "advisory" BOOLEAN NOT NULL,
  "recordBaseline" BOOLEAN NOT NULL,
  "byOwner" BOOLEAN NOT NULL,
  "plannedRuns" INTEGER NOT NULL,
  "status" TEXT NOT NULL,
  "createdAt" BIGINT NOT NULL,
  "expiresAt" BIGINT NOT NULL,
  "endedAt" BIGINT,
  "result" TEXT,
  "cleanRuns" INTEGER,
  "mailDueAt" BIGINT,
  "mailAttempts" INTEGER NOT NULL DEFAULT 0,
  "plan" TEXT NOT NULL,
  "decision" TEXT
);
CREATE INDEX "Sweep_accountId_createdAt_idx" ON "Sweep" ("accountId", "createdAt");
CREATE INDEX "Sweep_agentId_createdAt_idx" ON "Sweep" ("agentId", "createdAt");
CREATE INDEX "Sweep_agentId_label_createdAt_idx" ON "Sweep" ("agentId", "label", "createdAt");
CREATE INDEX "Sweep_status_expiresAt_idx" ON "Sweep" ("status", "expiresAt");
CREATE INDEX "Sweep_mailDueAt_idx" ON "Sweep" ("mailDueAt");

CREATE TABLE "Baseline" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "accountId" TEXT NOT NULL,
  "agentId" TEXT NOT NULL,
  "label" TEXT NOT NULL,
  "createdAt" BIGINT NOT NULL,
  "episodes" TEXT NOT NULL
);
CREATE UNIQUE INDEX "Baseline_agentId_label_key" ON "Baseline" ("agentId", "label");
CREATE INDEX "Baseline_agentId_createdAt_idx" ON "Baseline" ("agentId", "createdAt");
