package dev.gannet.ingest.temporal;

/**
 * What a run's workflow starts or continues with. The catalog has the rest.
 *
 * @param nextBatch every batch before it is finished
 */
public record RunInput(String run, String tenant, Routing routing, int priority, int nextBatch) {}
