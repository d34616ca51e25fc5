-- These tables are found by their whole key, so their rows live in that index.
DROP TABLE "ApiKey";
CREATE TABLE "ApiKey" (
  "hash" TEXT NOT NULL PRIMARY KEY,
  "accountId" TEXT NOT NULL REFERENCES "Account" ("id"),
  "agentId" TEXT
) WITHOUT ROWID;
CREATE INDEX "ApiKey_accountId_agentId_idx" ON "ApiKey" ("accountId", "agentId");

DROP TABLE "RunTally";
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
) WITHOUT ROWID;

DROP TABLE "TallyMark";
CREATE TABLE "TallyMark" (
  "scope" TEXT NOT NULL,
  "accountId" TEXT NOT NULL,
  "through" BIGINT NOT NULL,
  "runs" INTEGER NOT NULL,
  PRIMARY KEY ("scope", "accountId")
) WITHOUT ROWID;
