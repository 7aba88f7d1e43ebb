package dev.gannet.storage.objects;

class FolderObjectStoreTest extends ObjectStoreContract {
  @Override
  TidyStore open(String node) {
    return new FolderObjectStore(folder.resolve("objects"));
  }
}
