"""What a package index has: which releases, on what date, with which wheels and modules."""
