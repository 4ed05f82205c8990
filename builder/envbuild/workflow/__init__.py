"""Joins the stages: profile, plan, lock, render, build, smoke."""
