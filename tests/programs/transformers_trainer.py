import transformers

config = transformers.GPT2Config(vocab_size=16, n_positions=8, n_embd=8, n_layer=1, n_head=1)
examples = [{"input_ids": [1, 2, 3, 4], "labels": [1, 2, 3, 4]}] * 100000
arguments = transformers.TrainingArguments(
    "saved", fp16=True, tf32=True, save_steps=5000, eval_strategy="epoch", report_to="wandb"
)
model = transformers.GPT2LMHeadModel(config).to("cuda")
transformers.Trainer(model, arguments, train_dataset=examples, eval_dataset=examples[:8]).train()
