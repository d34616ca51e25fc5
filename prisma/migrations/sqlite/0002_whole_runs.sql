-- SQLite adds a reference only to a new table.
CREATE TABLE "NewAuditEvent" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "accountId" TEXT NOT NULL,
  "agentId" TEXT REFERENCES "Agent" ("id"),
  "action" TEXT NOT NULL,
  "actorRole" TEXT NOT NULL,
  "actorId" TEXT,
  "changes" TEXT NOT NULL,
  "createdAt" BIGINT NOT NULL
);
INSERT INTO "NewAuditEvent" SELECT * FROM "AuditEvent";
DROP TABLE "AuditEvent";
ALTER TABLE "NewAuditEvent" RENAME TO "AuditEvent";
CREATE INDEX "AuditEvent_accountId_createdAt_idx" ON "AuditEvent" ("accountId", "createdAt");
