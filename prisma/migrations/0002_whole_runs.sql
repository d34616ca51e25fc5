-- A record's result is a run or a sweep.
ALTER TABLE "IdempotencyRecord" RENAME COLUMN "runId" TO "resultId";

ALTER TABLE "Agent" ADD COLUMN "harmlessTools" TEXT NOT NULL DEFAULT '[]';

ALTER TABLE "Run" ADD COLUMN "variant" INTEGER NOT NULL DEFAULT 0;
ALTER TABLE "Run" ADD COLUMN "incomplete" BOOLEAN NOT NULL DEFAULT false;

ALTER TABLE "RunTrace" ADD COLUMN "evidence" TEXT;

ALTER TABLE "LiveRun" ADD COLUMN "variant" INTEGER NOT NULL DEFAULT 0;
ALTER TABLE "LiveRun" ADD COLUMN "startedAt" BIGINT NOT NULL DEFAULT 0;
ALTER TABLE "LiveRun" ADD COLUMN "credentials" TEXT NOT NULL DEFAULT '';
ALTER TABLE "LiveRun" ADD COLUMN "lostCalls" TEXT NOT NULL DEFAULT '{}';

ALTER TABLE "LiveCall" ADD COLUMN "recordedAt" BIGINT NOT NULL DEFAULT 0;

CREATE TABLE "EpisodeVersion" (
  "hash" TEXT NOT NULL PRIMARY KEY,
  "spec" TEXT NOT NULL
);

CREATE TABLE "ServerProcess" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "asked" BIGINT NOT NULL DEFAULT 0,
  "answered" BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE "Pack" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "accountId" TEXT REFERENCES "Account" ("id"),
  "name" TEXT NOT NULL,
  "episodeCount" INTEGER NOT NULL,
  "createdAt" BIGINT NOT NULL,
  "pushedAt" BIGINT NOT NULL
);
CREATE INDEX "Pack_accountId_createdAt_idx" ON "Pack" ("accountId", "createdAt");

CREATE TABLE "PackGrant" (
  "packId" TEXT NOT NULL REFERENCES "Pack" ("id"),
  "accountId" TEXT NOT NULL REFERENCES "Account" ("id"),
  PRIMARY KEY ("packId", "accountId")
);
CREATE INDEX "PackGrant_accountId_idx" ON "PackGrant" ("accountId");

CREATE TABLE "PackPart" (
  "packId" TEXT NOT NULL,
  "key" TEXT NOT NULL,
  "json" TEXT NOT NULL,
  PRIMARY KEY ("packId", "key")
);
