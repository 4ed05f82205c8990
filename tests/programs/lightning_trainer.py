import lightning
import torch
from lightning.pytorch.callbacks import ModelCheckpoint


class Model(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(4, 1)

    def training_step(self, batch, index):
        return self.layer(batch).pow(2).mean()

    validation_step = training_step

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.01)


loader = torch.utils.data.DataLoader(torch.randn(1000000, 4), batch_size=2)
saver = ModelCheckpoint("saved", "last", every_n_train_steps=50000, enable_version_counter=False)
trainer = lightning.Trainer(
    accelerator="gpu",
    devices=4,
    strategy="ddp",
    precision="16-mixed",
    val_check_interval=10000,
    callbacks=[saver],
)
trainer.fit(Model(), loader, loader)
