package dev.gannet.ingest.temporal;

/** One batch of a run, by reference. */
public record BatchInput(String run, String tenant, Routing routing, int batch, int priority) {}
