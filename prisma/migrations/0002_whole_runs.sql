-- A record's result is a run or a sweep.
ALTER TABLE "IdempotencyRecord" RENAME COLUMN "runId" TO "resultId";
