ALTER TABLE "AuditEvent" ADD FOREIGN KEY ("agentId") REFERENCES "Agent" ("id");
